import {
  invalid,
  type Pruned,
  prunedSchema,
  type PruneRequest,
  pruneRequestSchema,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Body, Post } from '@nestjs/common';
import { Answers, V1 } from '../http/api.decorators';
import { ProblemError, refusalError } from '../http/problems';
import { Pruner } from './pruner';

const NO_AGE =
  'Say how old a run must be, as in `echelon prune --older-than 30`, or set ' +
  "storage.retentionDays in the gateway's config.";

@V1('operations', 'prune')
export class PruneController {
  constructor(
    private readonly pruner: Pruner,
    private readonly settings: Settings,
  ) {}

  @Post()
  @Answers('Delete the runs that ended long ago, and all that only they needed', prunedSchema)
  async prune(@Body({ schema: pruneRequestSchema }) request: PruneRequest): Promise<Pruned> {
    const days = request.olderThanDays ?? this.settings.config.storage.retentionDays;
    if (days === null) throw refusalError(invalid('olderThanDays', NO_AGE));
    const pruned = await this.pruner.prune(days, request.dryRun);
    if (pruned) return pruned;
    throw new ProblemError(409, 'Another pruning is under way. Try again once it has ended.');
  }
}
