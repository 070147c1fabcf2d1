// Which addresses belong to the configured GitHub. Its token goes to no other.

export interface GitHubRepository {
  owner: string;
  repo: string;
}

export interface IssueAddress extends GitHubRepository {
  number: number;
}

const NAME = String.raw`(?<owner>[\w-]+)/(?!\.\.?(?:\.git)?(?:/|$))(?<repo>[\w.-]+?)`;
const REPOSITORY_PATH = new RegExp(String.raw`^/${NAME}(?:\.git)?/?$`);
const ISSUE_PATH = new RegExp(String.raw`^/${NAME}/issues/(?<number>[1-9]\d{0,9})/?$`);

/** The origin of its pages and repositories. Only an Enterprise Server has its API under a path. */
export function siteOf(apiUrl: string): string {
  const { origin, pathname } = new URL(apiUrl);
  return pathname === '/' ? origin.replace('//api.', '//') : origin;
}

/** From a remote's https or ssh address. Null if it is not on the site. */
export function repositoryAt(address: string, site: string): GitHubRepository | null {
  const asUrl = address.replace(/^([^/:]+):(?!\/\/)\/?/, 'ssh://$1/');
  const url = URL.parse(asUrl);
  if (!url) return null;
  const { hostname } = new URL(site);
  const isOnSite =
    url.protocol === 'ssh:'
      ? [hostname, `ssh.${hostname}`].includes(url.hostname.toLowerCase())
      : url.origin === site;
  const { owner, repo } = REPOSITORY_PATH.exec(url.pathname)?.groups ?? {};
  return isOnSite && owner && repo ? { owner, repo } : null;
}

export function issueAt(address: string, site: string): IssueAddress | null {
  const url = URL.parse(address);
  if (url?.origin !== site) return null;
  const { owner, repo, number } = ISSUE_PATH.exec(url.pathname)?.groups ?? {};
  return owner && repo ? { owner, repo, number: Number(number) } : null;
}
