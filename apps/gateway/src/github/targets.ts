import { randomUUID } from 'node:crypto';
import {
  type GitHubRepository,
  type ImportedRepository,
  type PullRequestTarget,
  repositoryAt,
} from '@echelon/domain';
import { Repositories } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { GitHubError, nullIfMissing } from './errors';
import { type Api, GitHub } from './github';

/** Finds where a run's pull request would go, and all that would stop it. It changes nothing. */
@Injectable()
export class Targets {
  constructor(
    private readonly github: GitHub,
    private readonly repositories: Repositories,
  ) {}

  /** `earlier` is the repository that the run has been pushed to before. */
  async find(
    start: ImportedRepository,
    draft: boolean,
    earlier?: string,
  ): Promise<PullRequestTarget> {
    const { site } = this.github;
    const token = await this.github.requireToken();
    const address = earlier ?? (await this.repositories.remoteOf(start));
    const named = address && repositoryAt(address, site);
    if (!named) {
      throw new GitHubError(
        `The repository's remote is not on ${site}. Add one with \`git remote add origin URL\`, or ` +
          'for GitHub Enterprise, set github.apiUrl in the config.',
      );
    }

    const api = this.github.api(token);
    const answer = await api
      .request('GET /repos/{owner}/{repo}', { ...named })
      .catch(nullIfMissing);
    // A repository that was renamed answers under its new name.
    const where = answer && repositoryAt(`${site}/${answer.data.full_name}`, site);
    if (!answer || !where) {
      throw new GitHubError(
        `GitHub shows no repository ${named.owner}/${named.repo}. Check the remote, and that the ` +
          "gateway's GitHub token has access to it.",
      );
    }
    const { full_name: name, archived, permissions, default_branch: usual } = answer.data;
    if (archived) throw new GitHubError(`${name} is archived. Unarchive it, or work on a fork.`);
    if (permissions?.push === false) {
      throw new GitHubError(
        `The gateway's GitHub token may not push to ${name}. Use one that may, or work on a fork.`,
      );
    }

    const base = (await branchNamed(api, where, start.ref)) ?? usual;
    await checkHolds(api, where, base, start.base);
    // Those permissions are the user's. Only git tells what the token itself may do.
    const repository = `${site}/${name}`;
    const trial = { repository, branch: `echelon/${randomUUID()}`, isTrial: true };
    await this.github.push(token, { base: start.base, changes: [] }, trial);
    return { repository, base, draft };
  }
}

async function branchNamed(
  api: Api,
  where: GitHubRepository,
  ref: string | null,
): Promise<string | undefined> {
  if (ref === null) return undefined;
  const branch = ref.replace(/^(refs\/heads\/|(refs\/remotes\/)?origin\/)/, '');
  const answer = await api
    .request('GET /repos/{owner}/{repo}/branches/{branch}', { ...where, branch })
    .catch(nullIfMissing);
  return answer?.data.name;
}

/** The push would otherwise publish commits that nobody approved, and no gate has seen. */
async function checkHolds(
  api: Api,
  where: GitHubRepository,
  branch: string,
  commit: string,
): Promise<void> {
  const basehead = `${branch}...${commit}`;
  const answer = await api
    .request('GET /repos/{owner}/{repo}/compare/{basehead}', { ...where, basehead, per_page: 1 })
    .catch(nullIfMissing);
  if (answer?.data.status === 'behind' || answer?.data.status === 'identical') return;
  throw new GitHubError(
    `The run starts from commit ${commit.slice(0, 7)}, which ${branch} on GitHub does not hold, so ` +
      'a pull request would carry more than its own work. Push your branch first.',
  );
}
