import { type PartialBranch, partialSchema, planExport } from '@echelon/domain';
import { RepositoryError, Workspaces } from '@echelon/workspace';
import { Get, Param, Post, StreamableFile } from '@nestjs/common';
import { ApiOperation, ApiProduces } from '@nestjs/swagger';
import { Actor } from '../access/caller';
import { Coordinator } from '../coordinator/coordinator';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from '../http/api.decorators';
import { ProblemError, refusalError } from '../http/problems';
import { RunIdPipe } from '../http/run-id.pipe';
import { Branches } from './branches';

@V1('artifacts', 'runs/:id/export')
export class PartialController {
  constructor(
    private readonly cache: RunCache,
    private readonly coordinator: Coordinator,
    private readonly workspaces: Workspaces,
    private readonly branches: Branches,
  ) {}

  // The branch comes before the event. After a crash in between, asking again finds it there.
  @Post()
  @Answers('Export the work that passed, as a branch marked partial', partialSchema)
  async create(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<PartialBranch> {
    const run = await this.cache.load(id);
    const plan = planExport(run);
    if ('refused' in plan) throw refusalError(plan);

    const { revision } = plan;
    const { to: commit, stat: diffstat } = await this.workspaces.diffFromBase(revision);
    const branch = await this.branches
      .place(revision, { id, repo: run.isLocal ? run.repo : null }, plan.branch)
      .catch((error: unknown) => {
        throw error instanceof RepositoryError ? new ProblemError(409, error.message) : error;
      });
    const partial = { ...plan, branch, commit, diffstat };
    await this.coordinator.command(id, { type: 'export', partial }, actor);
    return partialSchema.parse(partial);
  }

  @Get('bundle')
  @ApiOperation({ summary: 'Download the latest export as a git bundle' })
  @ApiProduces('application/octet-stream')
  async bundle(@Param('id', RunIdPipe) id: string): Promise<StreamableFile> {
    const { partial } = await this.cache.load(id);
    if (!partial) throw new ProblemError(409, 'Nothing was exported. POST to /export first.');
    const bundle = await this.workspaces.bundle(partial.revision, partial.branch);
    const disposition = `attachment; filename="${id}-partial.bundle"`;
    return new StreamableFile(bundle, { disposition });
  }
}
