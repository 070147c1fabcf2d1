import {
  CALL_KINDS,
  type CallPage,
  callPageSchema,
  type SelfAudit,
  selfAuditSchema,
} from '@echelon/domain';
import { Calls } from '@echelon/store';
import { Get, Query } from '@nestjs/common';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Answers, V1 } from './api.decorators';
import { pageFields } from './query';

const listQuery = z.strictObject({ ...pageFields, kind: z.enum(CALL_KINDS).optional() });

@V1('self-audit', 'self-audit')
export class SelfAuditController {
  constructor(private readonly calls: Calls) {}

  @Get()
  @Answers('Read the scores of automatic answers and of recommendations', selfAuditSchema)
  scores(): Promise<SelfAudit> {
    return this.calls.audit();
  }

  @Get('calls')
  @Answers('List the calls behind the scores, newest first', callPageSchema)
  list(
    @Query({ schema: listQuery }) { kind, cursor, limit }: Infer<typeof listQuery>,
  ): Promise<CallPage> {
    return this.calls.list(kind ?? null, cursor ?? null, limit);
  }
}
