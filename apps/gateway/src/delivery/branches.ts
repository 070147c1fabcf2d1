import type { Revision } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Roots, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { MadeRepositories } from '../submission/made-repositories';

@Injectable()
export class Branches {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: Settings,
    private readonly made: MadeRepositories,
  ) {}

  /** Gives the name that it got. With no local repository, the branch is fetched as a bundle. */
  async place(
    revision: Revision,
    { id, repo }: { id: string; repo: string | null },
    branch: string,
  ): Promise<string> {
    if (repo === null) return branch;
    await this.made.provide({ id, repo });
    const roots = new Roots(this.settings.repositoryAccess.allowedRoots);
    return (await this.workspaces.deliver(revision, { repo, branch, roots })).branch;
  }
}
