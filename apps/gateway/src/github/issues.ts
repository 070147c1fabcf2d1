import { commentsThatFit, type Issue, issueAt, type Post } from '@echelon/domain';
import { Injectable } from '@nestjs/common';
import { GitHubError, nullIfMissing } from './errors';
import { GitHub, SET_A_TOKEN } from './github';

@Injectable()
export class Issues {
  constructor(private readonly github: GitHub) {}

  /** The token may see far more than a caller should, so only a trusted one reads with it. */
  async read(address: string, isTrusted: boolean): Promise<Issue> {
    const { site } = this.github;
    const found = issueAt(address, site);
    if (!found) {
      throw new GitHubError(
        `Give an issue's URL, such as ${site}/OWNER/NAME/issues/1. For another GitHub, set ` +
          'github.apiUrl in the config.',
      );
    }
    const { owner, repo, number } = found;
    const token = isTrusted ? await this.github.token() : null;
    const api = this.github.api(token);
    const where = { owner, repo, issue_number: number };

    const answer = await api
      .request('GET /repos/{owner}/{repo}/issues/{issue_number}', where)
      .catch(nullIfMissing);
    if (!answer) {
      const ifPrivate = !isTrusted
        ? 'Only a token whose scope is full may read a private one.'
        : token
          ? "If it is private, the gateway's GitHub token must be able to read its issues."
          : `If it is private: ${SET_A_TOKEN}`;
      throw new GitHubError(`GitHub shows no issue ${owner}/${repo}#${number}. ${ifPrivate}`);
    }
    const { data } = answer;
    if (data.pull_request) throw new GitHubError("That is a pull request. Give an issue's URL.");
    // An issue that has moved answers under its new name.
    const now = issueAt(data.html_url, site);
    if (!now) throw new GitHubError(`That is no issue of ${site}. Check github.apiUrl.`);

    const comments: Post[] = [];
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
    for await (const page of api.paginate.iterator(route, { ...where, per_page: 100 })) {
      comments.push(...page.data.map(postOf));
      if (page.data.length === 0 || commentsThatFit(comments).length < comments.length) break;
    }
    return {
      ...{ ...postOf(data), title: data.title, isClosed: data.state === 'closed' },
      ...{ comments, commentCount: data.comments },
      url: `${site}/${now.owner}/${now.repo}/issues/${now.number}`,
    };
  }
}

function postOf(post: {
  user: { login: string } | null;
  author_association?: string;
  body?: string | null;
}): Post {
  const { user, author_association: association = 'NONE', body } = post;
  return { author: user?.login ?? 'a deleted user', association, body: body ?? '' };
}
