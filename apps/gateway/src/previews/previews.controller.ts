import {
  type Launch,
  launchSchema,
  nodeOf,
  type PreviewLink,
  previewLinkSchema,
  ROOT,
  runTitle,
  subtreeOf,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Artifacts, type Provenance } from '@echelon/store';
import { Workspaces } from '@echelon/workspace';
import { Get, Param, Query, Req, StreamableFile } from '@nestjs/common';
import { ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { Request } from 'express';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Who } from '../access/caller';
import type { Caller } from '../access/keyring';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from '../http/api.decorators';
import { originOf } from '../http/origin';
import { ProblemError } from '../http/problems';
import { RunIdPipe } from '../http/run-id.pipe';
import { folderOf, PreviewLinks } from './links';

const listSchema = z.object({ previews: z.array(previewLinkSchema) });
const nodeQuery = z.strictObject({ node: z.string().default(ROOT) });
type NodeQuery = Infer<typeof nodeQuery>;

@V1('previews', 'runs/:id/previews')
export class PreviewsController {
  constructor(
    private readonly settings: Settings,
    private readonly cache: RunCache,
    private readonly links: PreviewLinks,
    private readonly artifacts: Artifacts,
    private readonly workspaces: Workspaces,
  ) {}

  @Get()
  @Answers("List the run's slideshow and each node's developer preview, with links", listSchema)
  async list(
    @Param('id', RunIdPipe) id: string,
    @Who() caller: Caller,
    @Req() request: Request,
  ): Promise<{ previews: PreviewLink[] }> {
    const run = await this.cache.load(id);
    const root = nodeOf(run, ROOT);
    const linkTo = (subject: string): Pick<PreviewLink, 'url' | 'expiresAt'> => {
      const { grant, expiresAt } = this.links.grant(subject, caller, Date.now());
      return { url: folderOf(originOf(request, this.settings.publicUrl), grant), expiresAt };
    };

    const slideshow: PreviewLink = {
      nodeId: ROOT,
      version: root.version,
      kind: 'slideshow',
      source: 'run',
      title: runTitle(run),
      instructions: 'The run as it stands: goal, evidence, changes and cost. Use the arrow keys.',
      commit: null,
      isCurrent: true,
      ...linkTo(id),
    };
    const built = subtreeOf(run, root).flatMap((node): PreviewLink[] => {
      if (!node.showcase) return [];
      const { stepId, ...shown } = node.showcase;
      const { id: nodeId, version, passed, phase } = node;
      const isCurrent = passed.preview?.stepId === stepId && phase !== 'skipped';
      return [{ nodeId, version, source: 'gate', ...shown, isCurrent, ...linkTo(stepId) }];
    });
    return { previews: [slideshow, ...built] };
  }

  @Get('launch')
  @Answers("Read the commands that start a node's app or api", launchSchema)
  async launch(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: nodeQuery }) { node }: NodeQuery,
  ): Promise<Launch> {
    const { launch } = await this.provenanceOf(id, node);
    if (launch) return launch;
    throw new ProblemError(409, 'Only an app or an api can be started. Open its link instead.');
  }

  @Get('bundle')
  @ApiOperation({ summary: "Download the commit of a node's preview as a git bundle" })
  @ApiProduces('application/octet-stream')
  async bundle(
    @Param('id', RunIdPipe) id: string,
    @Query({ schema: nodeQuery }) { node }: NodeQuery,
  ): Promise<StreamableFile> {
    const { revision } = await this.provenanceOf(id, node);
    const bundle = await this.workspaces.bundle(revision, 'echelon/preview');
    return new StreamableFile(bundle, { disposition: 'attachment; filename="preview.bundle"' });
  }

  private async provenanceOf(runId: string, nodeId: string): Promise<Provenance> {
    const showcase = (await this.cache.load(runId)).nodes.get(nodeId)?.showcase;
    const provenance = showcase && (await this.artifacts.provenanceOf(showcase.stepId));
    if (provenance) return provenance;
    throw new ProblemError(
      404,
      `"${nodeId}" has no developer preview. GET /v1/runs/${runId}/previews lists those there are.`,
    );
  }
}
