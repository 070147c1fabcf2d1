import {
  type Diff,
  diffSchema,
  headOf,
  nodeOf,
  type NodeVersion,
  nodeVersionSchema,
  ROOT,
  startOf,
  subtreeOf,
  versionsOf,
  viewVersion,
} from '@echelon/domain';
import { ChangeConflictError, Workspaces } from '@echelon/workspace';
import { Get, Param, Query } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { z } from 'zod';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from './api.decorators';
import { noSuchNode, ProblemError } from './problems';
import { RunIdPipe } from './run-id.pipe';

const MAX_PATCH_BYTES = 5 * 1024 * 1024;

const versions = z.array(nodeVersionSchema);
const diffQuery = z.strictObject({ node: z.string().default(ROOT) });

@V1('nodes', 'runs/:id')
export class NodesController {
  constructor(
    private readonly cache: RunCache,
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
    @Query({ schema: diffQuery }) query: z.infer<typeof diffQuery>,
  ): Promise<Diff> {
    const run = await this.cache.load(id);
    const node = run.nodes.get(query.node);
    if (!node) throw noSuchNode(query.node);
    const start = { base: run.base, changes: startOf(run, node) };
    return this.workspaces.diff(start, headOf(run, node), MAX_PATCH_BYTES).catch((error) => {
      if (!(error instanceof ChangeConflictError)) throw error;
      throw new ProblemError(
        409,
        'Work that it builds on is being done again. Ask again after that.',
      );
    });
  }
}
