import { ROOT } from '@echelon/domain';
import { Steps } from '@echelon/store';
import { Workspaces } from '@echelon/workspace';
import { Get, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { RunCache } from '../coordinator/run-cache';
import { V1 } from './api.decorators';
import { ProblemError } from './problems';
import { RunIdPipe } from './run-id.pipe';

const bundleQuery = z.strictObject({
  node: z.string().default(ROOT).describe("A chunk, for its station's own branch."),
});

@V1('artifacts', 'runs/:id')
export class ArtifactsController {
  constructor(
    private readonly cache: RunCache,
    private readonly workspaces: Workspaces,
    private readonly steps: Steps,
  ) {}

  @Get('bundle')
  @ApiOperation({ summary: 'Download the delivered branch as a git bundle' })
  @ApiProduces('application/octet-stream')
  async bundle(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: bundleQuery }) { node }: Infer<typeof bundleQuery>,
  ): Promise<StreamableFile> {
    const run = await this.cache.load(id);
    const delivery = node === ROOT ? run.delivery : run.nodes.get(node)?.delivery;
    if (!delivery) {
      throw new ProblemError(
        409,
        node === ROOT
          ? 'The run has delivered no branch. Ask again once it has succeeded.'
          : `"${node}" has no branch of its own. The run's \`branches\` lists those that do.`,
      );
    }
    const bundle = await this.workspaces.bundle(delivery.revision, delivery.branch);
    return new StreamableFile(bundle, { disposition: `attachment; filename="${id}.bundle"` });
  }

  @Get('steps/:stepId/log')
  @ApiOperation({ summary: 'Read the output of a check or showcase step' })
  @ApiProduces('text/plain')
  async log(
    @Param('id', RunIdPipe) id: string,
    @Param('stepId') stepId: string,
  ): Promise<StreamableFile> {
    const isOfRun = stepId.startsWith(id) && /^-\d+$/.test(stepId.slice(id.length));
    const log = isOfRun ? await this.steps.log(stepId) : null;
    if (log === null) {
      throw new ProblemError(
        404,
        `Step "${stepId}" has no log. Give the id of a check or showcase step that has ended.`,
      );
    }
    return new StreamableFile(Buffer.from(log), { type: 'text/plain; charset=utf-8' });
  }
}
