import { type SignInCode, signInCodeSchema } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Body, Controller, Header, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Request } from 'express';
import { z } from 'zod';
import { Answers, V1 } from '../http/api.decorators';
import { originOf } from '../http/origin';
import { SignInCodes } from './sign-in-codes';

const signInSchema = z.strictObject({ code: z.string() });

@V1('sign-in', 'sign-in-codes')
export class SignInCodesController {
  constructor(
    private readonly codes: SignInCodes,
    private readonly settings: Settings,
  ) {}

  @Post()
  @Answers('Make a code that signs a browser in, for 15 minutes', signInCodeSchema, 201)
  issue(@Req() request: Request): SignInCode {
    return { ...this.codes.issue(Date.now()), origin: originOf(request, this.settings.publicUrl) };
  }
}

@Controller('sign-in')
@ApiTags('sign-in')
export class SignInController {
  constructor(private readonly codes: SignInCodes) {}

  @Post()
  @Answers('Swap a code for the token', z.object({ token: z.string() }))
  @Header('Cache-Control', 'no-store')
  redeem(@Body({ schema: signInSchema }) { code }: z.infer<typeof signInSchema>): {
    token: string;
  } {
    return { token: this.codes.redeem(code, Date.now()) };
  }
}
