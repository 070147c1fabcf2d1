import {
  commitIdSchema,
  invalid,
  MAX_COMMITS_ASKED,
  PACK_TYPE,
  type StoredBases,
  storedBasesSchema,
} from '@echelon/domain';
import { Repositories, RepositoryError, TooLargeError } from '@echelon/workspace';
import { Body, Param, Post, Put, Query, Req } from '@nestjs/common';
import { ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Needs } from '../access/scope.guard';
import { Answers, V1 } from '../http/api.decorators';
import { ProblemError, refusalError } from '../http/problems';

const lookupSchema = z.strictObject({ commits: z.array(commitIdSchema).max(MAX_COMMITS_ASKED) });
const commitSchema = z.object({ commit: commitIdSchema });
const packQuery = z.strictObject({
  shallow: z
    .string()
    .default('')
    .transform((list) => list.split(',').filter(Boolean))
    .pipe(z.array(commitIdSchema))
    .describe('The commits whose parents are left out, with commas between them.'),
  have: commitIdSchema.optional().describe('A stored base, whose objects are left out.'),
});

@V1('uploads', 'bases')
@Needs('agent')
export class BasesController {
  constructor(private readonly repositories: Repositories) {}

  @Post('lookup')
  @Answers('Ask which of some commits need no upload', storedBasesSchema)
  lookUp(
    @Body({ schema: lookupSchema }) { commits }: Infer<typeof lookupSchema>,
  ): Promise<StoredBases> {
    return this.repositories.stored(commits);
  }

  @Put(':commit')
  @ApiConsumes(PACK_TYPE)
  @Answers('Upload a commit, as a git pack', commitSchema)
  async put(
    @Param({ schema: commitSchema }) { commit }: Infer<typeof commitSchema>,
    @Query({ schema: packQuery }) outline: Infer<typeof packQuery>,
    @Req() request: Request,
  ): Promise<{ commit: string }> {
    // The connection has to outlive a refusal, to carry it.
    const chunks = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
    const size = Number(request.headers['content-length'] ?? 0);
    try {
      await this.repositories.receive({ commit, ...outline }, { chunks, size });
      return { commit };
    } catch (error) {
      if (request.readableAborted) throw new ProblemError(400, 'The upload was cut off.');
      if (error instanceof TooLargeError) throw new ProblemError(413, error.message);
      throw error instanceof RepositoryError ? refusalError(invalid('repo', error.message)) : error;
    } finally {
      request.resume();
    }
  }
}
