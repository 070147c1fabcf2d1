import {
  type Identity,
  invalid,
  type RunEvent,
  type RunInput,
  runInputSchema,
  type RunSummary,
  runSummarySchema,
  type RunView,
  runViewSchema,
  type TierSpend,
  tierSpendSchema,
  toUsd,
} from '@echelon/domain';
import { Ledger, Runs } from '@echelon/store';
import { Body, Get, Headers, Param, Post, Query } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Who } from '../access/caller';
import { Rates } from '../access/rates';
import { Needs } from '../access/scope.guard';
import { Submissions } from '../submission/submissions';
import { Answers, V1 } from './api.decorators';
import { refusalError } from './problems';
import { pageFields, whole } from './query';
import { RunIdPipe } from './run-id.pipe';
import { RunViews } from './run-views';

const PAGE_BYTES = 4 * 1024 * 1024;
const MAX_KEY_LENGTH = 255;

const listQuery = z.strictObject({
  ...pageFields,
  status: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(runSummarySchema.shape.status))
    .optional()
    .describe('Only runs with one of these statuses, such as `running,paused`.'),
  hasSteps: z.literal('true').optional().describe('Only runs with a step that has not ended.'),
});
const eventsQuery = z.strictObject({ after: whole.default(0) });

const listSchema = z.object({ runs: z.array(runSummarySchema), next: z.string().nullable() });
const eventsSchema = z.object({
  events: z.array(
    z.looseObject({
      seq: z.int(),
      type: z.string(),
      at: z.string(),
      nodeId: z.string().optional(),
    }),
  ),
});

@V1('runs', 'runs')
export class RunsController {
  constructor(
    private readonly submissions: Submissions,
    private readonly rates: Rates,
    private readonly views: RunViews,
    private readonly runs: Runs,
    private readonly ledger: Ledger,
  ) {}

  @Post()
  @Needs('agent')
  @Answers('Submit a run', runViewSchema, 201)
  @ApiHeader({
    name: 'idempotency-key',
    required: false,
    description: 'A repeat gives the same run.',
  })
  async submit(
    @Body({ schema: runInputSchema }) input: RunInput,
    @Who() caller: Identity,
    @Headers('idempotency-key') key?: string,
  ): Promise<RunView> {
    if (key && key.length > MAX_KEY_LENGTH) {
      const message = `It is over ${MAX_KEY_LENGTH} characters. Use a UUID.`;
      throw refusalError(invalid('Idempotency-Key', message));
    }
    this.rates.count(caller.name, 'runs');
    const submitted = await this.submissions.submit(input, key || null, caller);
    if (typeof submitted !== 'string') throw refusalError(submitted);
    return this.views.of(submitted);
  }

  @Get()
  @Answers('List runs, newest first', listSchema)
  list(
    @Query({ schema: listQuery }) { cursor, limit, status, hasSteps }: Infer<typeof listQuery>,
  ): Promise<{ runs: RunSummary[]; next: string | null }> {
    return this.runs.list(cursor ?? null, limit, status, hasSteps !== undefined);
  }

  @Get(':id')
  @Answers('Read a run and its tree', runViewSchema)
  read(@Param('id', RunIdPipe) id: string): Promise<RunView> {
    return this.views.of(id);
  }

  @Get(':id/spend')
  @Answers('Read what a run has spent, by tier', tierSpendSchema)
  async spend(@Param('id', RunIdPipe) id: string): Promise<TierSpend> {
    const spent = Object.entries(await this.ledger.spentByTier(id));
    return { byTier: Object.fromEntries(spent.map(([tier, nanos]) => [tier, toUsd(nanos)])) };
  }

  @Get(':id/events')
  @Answers("Read a run's events; go on until a page is empty", eventsSchema)
  async events(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: eventsQuery }) { after }: Infer<typeof eventsQuery>,
  ): Promise<{ events: RunEvent[] }> {
    return { events: (await this.runs.page(id, after, PAGE_BYTES)).events };
  }
}
