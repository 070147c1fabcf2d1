import {
  type Identity,
  identitySchema,
  type Me,
  meSchema,
  type Session,
  sessionSchema,
  type SignInCode,
  signInCodeSchema,
} from '@echelon/domain';
import { machineId, Settings } from '@echelon/settings';
import { SignIns } from '@echelon/store';
import { Body, Controller, Delete, Get, Header, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Request } from 'express';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Answers, V1 } from '../http/api.decorators';
import { originOf } from '../http/origin';
import { ProblemError } from '../http/problems';
import { Who } from './caller';
import { type Caller, Keyring } from './keyring';
import { Needs, NotBySession } from './scope.guard';

const signInSchema = z.strictObject({ code: z.string() });

@V1('access', '')
@Needs('read')
export class SessionController {
  constructor(
    private readonly keyring: Keyring,
    private readonly signIns: SignIns,
    private readonly settings: Settings,
  ) {}

  @Get('me')
  @Answers("Read this token's name and scope", meSchema)
  me(@Who() { name, scope }: Caller, @Req() request: Request): Me {
    const origin = originOf(request, this.settings.publicUrl);
    return { name, scope, origin, machine: machineId() };
  }

  @Post('sign-in-codes')
  @NotBySession()
  @Answers('Make a code that signs one browser in, within 15 minutes', signInCodeSchema, 201)
  async issue(@Who() caller: Caller, @Req() request: Request): Promise<SignInCode> {
    const origin = originOf(request, this.settings.publicUrl);
    return { ...(await this.keyring.issueCode(caller)), origin };
  }

  @Delete('session')
  @Answers("End this browser's session", identitySchema)
  async signOut(@Who() { name, scope, sessionHash }: Caller): Promise<Identity> {
    if (!sessionHash)
      throw new ProblemError(409, 'This is a token, not a session. Revoke it instead.');
    await this.signIns.end(sessionHash);
    return { name, scope };
  }
}

@Controller('sign-in')
@ApiTags('access')
@Needs('no-token')
export class SignInController {
  constructor(private readonly keyring: Keyring) {}

  @Post()
  @Answers('Swap a code, once, for a session', sessionSchema)
  @Header('Cache-Control', 'no-store')
  async redeem(
    @Body({ schema: signInSchema }) { code }: Infer<typeof signInSchema>,
  ): Promise<Session> {
    const session = await this.keyring.redeem(code);
    if (session) return session;
    throw new ProblemError(
      403,
      'This sign-in link has been used, has expired or is incomplete. Get a new one from `echelon dashboard`.',
    );
  }
}
