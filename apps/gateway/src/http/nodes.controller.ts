import {
  type Diff,
  diffSchema,
  nodeOf,
  type NodeVersion,
  nodeVersionSchema,
  ROOT,
  subtreeOf,
  versionsOf,
  viewVersion,
  workOf,
  workOfVersion,
  type WorkRange,
} from '@echelon/domain';
import { Runs } from '@echelon/store';
import { ChangeConflictError, Workspaces } from '@echelon/workspace';
import { Get, Param, Query } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from './api.decorators';
import { noSuchNode, ProblemError } from './problems';
import { RunIdPipe } from './run-id.pipe';

const MAX_PATCH_BYTES = 5 * 1024 * 1024;

const versions = z.array(nodeVersionSchema);
const diffQuery = z.strictObject({
  node: z.string().default(ROOT),
  version: z.coerce.number().int().min(1).optional().describe('By default, the present one.'),
});

@V1('nodes', 'runs/:id')
export class NodesController {
  constructor(
    private readonly cache: RunCache,
    private readonly runs: Runs,
    private readonly workspaces: Workspaces,
  ) {}

  @Get('nodes')
  @Answers('Read the present version of every node, in full', z.object({ nodes: versions }))
  async list(@Param('id', RunIdPipe) id: string): Promise<{ nodes: NodeVersion[] }> {
    const run = await this.cache.load(id);
    return { nodes: subtreeOf(run, nodeOf(run, ROOT)).map((node) => viewVersion(run, node)) };
  }

  @Get('nodes/*nodeId')
  @ApiParam({ name: 'nodeId', type: String, example: 'root/api' })
  @Answers('Read every version of a node, oldest first', z.object({ versions }))
  async read(
    @Param('id', RunIdPipe) id: string,
    @Param('nodeId') path: string[],
  ): Promise<{ versions: NodeVersion[] }> {
    const nodeId = path.join('/');
    const found = versionsOf(await this.cache.load(id), nodeId);
    if (found.length === 0) throw noSuchNode(nodeId);
    return { versions: found };
  }

  @Get('diff')
  @Answers("Read what a node has changed so far; the root's is the whole run's", diffSchema)
  async diff(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: diffQuery }) query: Infer<typeof diffQuery>,
  ): Promise<Diff> {
    const { start, head } = await this.work(id, query.node, query.version);
    return this.workspaces.diff(start, head, MAX_PATCH_BYTES).catch((error) => {
      if (!(error instanceof ChangeConflictError)) throw error;
      throw new ProblemError(
        409,
        'Work that it builds on is being done again. Ask again after that.',
      );
    });
  }

  private async work(id: string, nodeId: string, version?: number): Promise<WorkRange> {
    const run = await this.cache.load(id);
    const node = run.nodes.get(nodeId);
    if (node && node.version === (version ?? node.version)) return workOf(run, node);
    if (version === undefined) throw noSuchNode(nodeId);
    const ended = workOfVersion(await this.runs.events(id, 0), nodeId, version);
    if (!ended) throw new ProblemError(404, `The run has no version ${version} of ${nodeId}.`);
    return ended;
  }
}
