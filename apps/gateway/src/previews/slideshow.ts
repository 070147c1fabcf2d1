import { headOf, nodeOf, ROOT, runSlides, runTitle, slidesPage } from '@echelon/domain';
import { Ledger } from '@echelon/store';
import { ChangeConflictError, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { RunCache } from '../coordinator/run-cache';

/** The root's slideshow. It is never stored, so it shows the run as it is when it is opened. */
@Injectable()
export class Slideshow {
  constructor(
    private readonly cache: RunCache,
    private readonly ledger: Ledger,
    private readonly workspaces: Workspaces,
  ) {}

  async of(runId: string): Promise<string> {
    const run = await this.cache.load(runId);
    const diffstat = await this.workspaces.diffFromBase(headOf(run, nodeOf(run, ROOT))).then(
      ({ stat }) => stat,
      (error: unknown) => {
        if (error instanceof ChangeConflictError) return null;
        throw error;
      },
    );
    const spentByTier = await this.ledger.spentByTier(runId);
    return slidesPage(runTitle(run), runSlides(run, { diffstat, spentByTier }));
  }
}
