import { pageOfTurns } from '@echelon/agent';
import {
  conversationPrefixes,
  conversationSchema,
  type ConversationSummary,
  readConversationName,
  ROOT,
  type TranscriptPage,
  transcriptSchema,
  versionsOf,
} from '@echelon/domain';
import { Transcripts } from '@echelon/store';
import { Get, Param, Query } from '@nestjs/common';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from './api.decorators';
import { noSuchNode, ProblemError } from './problems';
import { whole } from './query';
import { RunIdPipe } from './run-id.pipe';

const ENTRIES_IN_A_PAGE = 50;

const listQuery = z.strictObject({ node: z.string().default(ROOT) });
const readQuery = z.strictObject({
  name: z.string().regex(/^[\w/:.-]+$/, 'Give the name of a conversation, as it was listed'),
  after: whole.default(0).describe('The position of the last turn that you have.'),
});
const listSchema = z.object({ conversations: z.array(conversationSchema) });

@V1('transcripts', 'runs/:id')
export class TranscriptsController {
  constructor(
    private readonly cache: RunCache,
    private readonly transcripts: Transcripts,
  ) {}

  @Get('conversations')
  @Answers(
    "List a node's conversations and those of its seams and station, oldest first",
    listSchema,
  )
  async list(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: listQuery }) { node }: Infer<typeof listQuery>,
  ): Promise<{ conversations: ConversationSummary[] }> {
    const run = await this.cache.load(id);
    if (versionsOf(run, node).length === 0) throw noSuchNode(node);
    const found = await this.transcripts.list(id, conversationPrefixes(run, node));
    return { conversations: found.map((one) => ({ ...one, ...readConversationName(one.name) })) };
  }

  @Get('transcript')
  @Answers("Read a page of a conversation's turns", transcriptSchema)
  async read(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: readQuery }) { name, after }: Infer<typeof readQuery>,
  ): Promise<TranscriptPage> {
    const found = (await this.transcripts.list(id, [name])).find((one) => one.name === name);
    if (!found) {
      const fix = `GET /v1/runs/${id}/conversations?node=ID lists a node's.`;
      throw new ProblemError(404, `The run has no conversation "${name}". ${fix}`);
    }
    const entries = await this.transcripts.read(id, name, after, ENTRIES_IN_A_PAGE);
    return pageOfTurns(entries, after, found.turns);
  }
}
