import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Settings } from '@echelon/settings';
import { createEmpty, holdsOnly } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';

interface RunAt {
  id: string;
  repo: string;
}

/** The repositories of runs that named none. One is on disk only once it holds a result. */
@Injectable()
export class MadeRepositories {
  constructor(private readonly settings: Settings) {}

  /** Lends an empty one, for the import. */
  async whileEmpty<T>(runId: string, use: (path: string) => Promise<T>): Promise<T> {
    try {
      await createEmpty(this.pathOf(runId));
      return await use(this.pathOf(runId));
    } finally {
      await this.remove(runId);
    }
  }

  /** No person could have named a folder after a run that did not exist yet. */
  isOf({ id, repo }: RunAt): boolean {
    return basename(repo) === id;
  }

  /** Does nothing to one that is there, or for a run on a person's own repository. */
  async provide(run: RunAt): Promise<void> {
    if (this.isOf(run)) await createEmpty(run.repo);
  }

  /** False if it is not on this disk, or a person has worked in it. */
  async holdsOnlyResult({ id, commit }: RunAt & { commit: string | null }): Promise<boolean> {
    return holdsOnly(this.pathOf(id), commit);
  }

  remove(runId: string): Promise<void> {
    return rm(this.pathOf(runId), { recursive: true, force: true });
  }

  private pathOf(runId: string): string {
    return join(this.settings.dataDir, 'repositories', runId);
  }
}
