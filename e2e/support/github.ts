// A GitHub Enterprise Server on the loopback: the few REST routes that Echelon uses, with the errors
// and paging that GitHub documents, and git over https to real bare repositories.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { answerGit, loopbackCertificate, tempDir } from '@echelon/testing';
import { git, makeRepository } from './repository';

export const GITHUB_TOKEN = 'ghp_madeUpTokenThatMayWrite';
/** Its user may push, and it may not. */
export const READING_TOKEN = 'github_pat_madeUpTokenThatMayRead';

const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };
const invalid = (error) => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [{ resource: 'PullRequest', ...error }] },
});

export class MockGitHub {
  repositories = new Map();
  /** Each with its `line`, such as "POST /repos/o/r/pulls", and its `token`. */
  requests = [];
  interceptors = [];

  static async start() {
    const github = new MockGitHub();
    const { key, cert } = loopbackCertificate();
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (...args) =>
      github.take(...args),
    );
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    github.site = `https://127.0.0.1:${server.address().port}`;
    github.apiUrl = `${github.site}/api/v3`;
    github.env = { NODE_EXTRA_CA_CERTS: cert, GIT_SSL_CAINFO: cert, no_proxy: '127.0.0.1' };
    return github;
  }

  /** A private repository, and a clone of it at `local`. */
  add(fields = {}, local = makeRepository({ 'README.md': 'Hi\n' })) {
    const name = `acme/app${this.repositories.size}`;
    const [bare, url] = [tempDir(), `${this.site}/${name}`];
    git(bare, 'clone', '--bare', local.path, '.');
    git(local.path, 'remote', 'add', 'origin', `${url}.git`);
    const branches = () => git(bare, 'branch', '--format=%(refname:short)').trim().split('\n');
    const repository = { name, url, bare, local, branches, pulls: [], issues: {}, ...fields };
    this.repositories.set(name, repository);
    return repository;
  }

  /** The next request whose line matches goes to `reply`, which may call for the usual answer. */
  once(pattern, reply) {
    this.interceptors.push({ pattern, reply });
  }

  async take(request, response) {
    const url = new URL(request.url, this.site);
    const [scheme, secret = null] = request.headers.authorization?.split(' ') ?? [];
    const token = scheme === 'Basic' ? atob(secret).split(':')[1] : secret;
    const isApi = url.pathname.startsWith('/api/v3/');
    const line = `${request.method} ${url.pathname.replace('/api/v3', '')}`;
    this.requests.push({ line, token });

    const input = isApi && request.method !== 'GET' ? await json(request) : null;
    const usual = () =>
      isApi ? this.rest(line, url, token, input) : this.git(request, response, url, token);
    const index = this.interceptors.findIndex(({ pattern }) => pattern.test(line));
    const answer = await (index < 0 ? usual() : this.interceptors.splice(index, 1)[0].reply(usual));
    if (!answer) return;
    const headers = { 'content-type': 'application/json; charset=utf-8', ...answer.headers };
    response.writeHead(answer.status ?? 200, headers).end(JSON.stringify(answer.body));
  }

  git(request, response, { pathname, search }, token) {
    if (![GITHUB_TOKEN, READING_TOKEN].includes(token)) {
      return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
    }
    const repository = this.repositories.get(/^\/(.+?)\.git\//.exec(pathname)?.[1]);
    if (!repository) return NOT_FOUND;
    if (token === READING_TOKEN && /receive-pack/.test(pathname + search)) return { status: 403 };
    return answerGit(request, response, repository.bare);
  }

  rest(line, url, token, input) {
    if (token && ![GITHUB_TOKEN, READING_TOKEN].includes(token)) {
      return { status: 401, body: { message: 'Bad credentials' } };
    }
    const [, method, name, kind, rest = ''] =
      /^(\w+) \/repos\/([^/]+\/[^/]+)(?:\/(\w+))?(?:\/(.*))?$/.exec(line) ?? [];
    const repository = this.repositories.get(name);
    if (!repository || !(token || repository.isPublic)) return NOT_FOUND;
    const { archived = false, mayPush = true } = repository;
    const last = decodeURIComponent(rest);

    switch (kind) {
      case undefined: {
        const permissions = { pull: true, push: mayPush };
        return { body: { full_name: name, default_branch: 'main', archived, permissions } };
      }
      case 'branches':
        return repository.branches().includes(last) ? { body: { name: last } } : NOT_FOUND;
      case 'compare':
        return compare(repository, last);
      case 'issues':
        return issue(repository, last, url);
      case 'pulls':
        return method === 'POST'
          ? createPull(repository, input)
          : pulls(repository, last, url, input);
      default:
        return NOT_FOUND;
    }
  }
}

function compare({ bare }, range) {
  try {
    const [behind, ahead] = git(bare, 'rev-list', '--left-right', '--count', range)
      .split('\t')
      .map(Number);
    const status = ahead ? (behind ? 'diverged' : 'ahead') : behind ? 'behind' : 'identical';
    return { body: { status } };
  } catch {
    return NOT_FOUND;
  }
}

function issue(repository, path, url) {
  const [number, isComments] = path.split('/');
  if (!repository.issues[number]) return NOT_FOUND;
  const { comments = [], ...fields } = repository.issues[number];
  const post = { user: { login: 'reporter' }, author_association: 'NONE' };
  if (isComments)
    return page(
      comments.map((body) => ({ ...post, body })),
      url,
    );
  const html_url = `${repository.url}/issues/${number}`;
  return {
    body: { ...post, html_url, state: 'open', body: null, comments: comments.length, ...fields },
  };
}

function pulls(repository, number, url, input) {
  const view = (pull) => ({
    ...pull,
    head: { ref: pull.head, sha: pull.sha ?? tipOf(repository, pull.head) },
  });
  if (number) return { body: view(Object.assign(repository.pulls[number - 1], input)) };
  const { head, state = 'open' } = Object.fromEntries(url.searchParams);
  // GitHub ignores a head that lacks its owner.
  const branch = head?.split(':')[1];
  const found = repository.pulls.filter(
    (pull) => (branch ?? pull.head) === pull.head && ['all', pull.state].includes(state),
  );
  return page(found.toReversed().map(view), url);
}

function createPull(repository, input) {
  const missing = ['head', 'base'].find((field) => !repository.branches().includes(input[field]));
  if (missing) return invalid({ field: missing, code: 'invalid' });
  if (input.draft && repository.lacksDrafts) {
    const message = 'Draft pull requests are not supported in this repository.';
    return { status: 422, body: { message } };
  }
  if (input.body.length > 65_536) {
    return invalid({ code: 'custom', message: 'body is too long (maximum is 65536 characters)' });
  }
  if (repository.pulls.some(({ head, state }) => head === input.head && state === 'open')) {
    const message = `A pull request already exists for acme:${input.head}.`;
    return invalid({ code: 'custom', message });
  }
  const pull = { ...input, number: repository.pulls.length + 1, state: 'open', merged_at: null };
  repository.pulls.push(pull);
  return { status: 201, body: pull };
}

function page(items, url) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  const link = (rel, to) => {
    url.searchParams.set('page', to);
    return `<${url}>; rel="${rel}"`;
  };
  const last = Math.ceil(items.length / size);
  const headers =
    number < last ? { link: `${link('next', number + 1)}, ${link('last', last)}` } : {};
  return { headers, body: items.slice((number - 1) * size, number * size) };
}

export const tipOf = ({ bare }, branch) => git(bare, 'rev-parse', branch).trim();
