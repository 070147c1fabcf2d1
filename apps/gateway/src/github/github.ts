// The only holder of the GitHub token, which it sends to the configured GitHub alone.
import { readFile } from 'node:fs/promises';
import { messageOf, type Revision, siteOf } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { PushError, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { explain, GitHubError } from './errors';

const TIMEOUT_MS = 30_000;

const Paging = Octokit.plugin(paginateRest);
export type Api = InstanceType<typeof Paging>;

export const SET_A_TOKEN =
  'Set GITHUB_TOKEN where Echelon starts, such as with `export GITHUB_TOKEN=$(gh auth token)`, or ' +
  'name a github.tokenFile in the config. A token that sandbox.allowedVariables shares is not used.';

@Injectable()
export class GitHub {
  readonly site: string;

  constructor(
    private readonly settings: Settings,
    private readonly workspaces: Workspaces,
  ) {
    this.site = siteOf(settings.config.github.apiUrl);
  }

  /** Read each time, so that the file's token can be replaced without a restart. */
  async token(): Promise<string | null> {
    const { tokenFile } = this.settings.config.github;
    const text = tokenFile
      ? await readFile(tokenFile, 'utf8').catch((error: unknown) => {
          throw new GitHubError(`The gateway cannot read github.tokenFile. ${messageOf(error)}`);
        })
      : this.settings.githubToken;
    const token = text?.trim() || null;
    // Anything else would be quoted by the error about a bad header.
    if (token === null || /^[!-~]+$/.test(token)) return token;
    throw new GitHubError('The GitHub token holds a space or an odd character. Give it alone.');
  }

  async requireToken(): Promise<string> {
    const token = await this.token();
    if (token === null) throw new GitHubError(`The gateway has no GitHub token. ${SET_A_TOKEN}`);
    return token;
  }

  /** Each of its requests throws only GitHubError. */
  api(token: string | null, stop?: AbortSignal): Api {
    const { apiUrl } = this.settings.config.github;
    // Paging follows whatever a Link header names. On a redirect, fetch drops the token itself.
    const guarded = (url: string, init: RequestInit): Promise<Response> => {
      if (new URL(url).origin !== new URL(apiUrl).origin) {
        throw new GitHubError(`${apiUrl} pointed to another host. Check github.apiUrl.`);
      }
      const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])]);
      return fetch(url, { ...init, signal });
    };
    const request = { fetch: guarded };
    const api = new Paging({ auth: token, baseUrl: apiUrl, userAgent: 'echelon', request });
    api.hook.error('request', (error) => {
      stop?.throwIfAborted();
      throw explain(error, apiUrl, token);
    });
    return api;
  }

  async push(
    token: string,
    revision: Revision,
    { repository, branch, isTrial }: { repository: string; branch: string; isTrial?: boolean },
  ): Promise<void> {
    const login = { username: 'x-access-token', password: token };
    await this.workspaces
      .push(revision, { url: `${repository}.git`, login, branch, isTrial })
      .catch((error: unknown) => {
        if (!(error instanceof PushError)) throw error;
        if (error.kind === 'diverged') {
          throw new GitHubError(
            `On GitHub, ${branch} has commits that are not the run's, and Echelon never forces a ` +
              'push. Merge the two yourself, and push that.',
          );
        }
        const isRefused = error.kind === 'refused';
        const fix = isRefused
          ? " Check the token's right to write, and the repository's rules."
          : '';
        const message = `Cannot push to ${repository}.${fix} Git said: ${error.message}`;
        throw new GitHubError(message, null, isRefused ? null : { retryAfterMs: null });
      });
  }
}
