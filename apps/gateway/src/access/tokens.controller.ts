import {
  type Identity,
  type NewToken,
  newTokenSchema,
  tokenNameSchema,
  tokenRequestSchema,
  tokenSchema,
  type TokenView,
} from '@echelon/domain';
import { Tokens } from '@echelon/store';
import { Body, Delete, Get, Param, Post } from '@nestjs/common';
import * as z from 'zod';
import { Answers, V1 } from '../http/api.decorators';
import { ProblemError, refusalError } from '../http/problems';
import { Actor } from './caller';
import { Keyring } from './keyring';
import { Needs, NotBySession } from './scope.guard';

@V1('access', 'tokens')
@Needs('full')
@NotBySession()
export class TokensController {
  constructor(
    private readonly keyring: Keyring,
    private readonly tokens: Tokens,
  ) {}

  @Post()
  @Answers('Make a named token', newTokenSchema, 201)
  async create(
    @Body({ schema: tokenRequestSchema }) identity: Identity,
    @Actor() actor: string,
  ): Promise<NewToken> {
    const created = await this.keyring.createToken(identity, actor);
    if (created) return created;
    const message = `There is a token "${identity.name}" already. Revoke it, or choose another name.`;
    throw refusalError({ refused: 'wrong-state', field: 'name', message });
  }

  @Get()
  @Answers('List the named tokens, oldest first', z.object({ tokens: z.array(tokenSchema) }))
  async list(): Promise<{ tokens: TokenView[] }> {
    return { tokens: await this.tokens.list() };
  }

  @Delete(':name')
  @Answers('Revoke a token, with its sockets, sign-ins and preview links', tokenSchema)
  async revoke(@Param('name') name: string, @Actor() actor: string): Promise<TokenView> {
    const revoked =
      tokenNameSchema.safeParse(name).success && (await this.tokens.revoke(name, actor));
    if (revoked) return revoked;
    throw new ProblemError(
      404,
      'No live token has that name. `echelon token list` names them. To replace the ' +
        "operator's token, start the gateway with another ECHELON_TOKEN.",
    );
  }
}
