import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { createGunzip } from 'node:zlib';
import { tempDir } from './temp-dir';

export interface GitServer {
  host: string;
  /** What git needs to trust it. */
  env: Record<string, string>;
  /** Each login that it was sent, as `user:password`. */
  logins: string[];
  urlOf(path: string, login?: string): string;
}

let certificate: { key: string; cert: string } | undefined;

/** The files of a self-signed certificate for the loopback, which is its own authority. */
export function loopbackCertificate(): { key: string; cert: string } {
  if (certificate) return certificate;
  const dir = tempDir();
  const [key, cert] = [join(dir, 'key.pem'), join(dir, 'cert.pem')];
  const request =
    'req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=loopback -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  return (certificate = { key, cert });
}

/** Serves repositories by their paths, over https on the loopback. It keeps no process alive. */
export async function serveGit(
  options: { login?: string; redirectTo?: GitServer } = {},
): Promise<GitServer> {
  const { key, cert } = loopbackCertificate();
  const logins: string[] = [];
  const tls = { key: readFileSync(key), cert: readFileSync(cert) };
  const server = createServer(tls, (request, response) => {
    const { url = '', headers } = request;
    const login = headers.authorization && atob(headers.authorization.replace('Basic ', ''));
    if (login) logins.push(login);
    if (options.login && login !== options.login) {
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    if (options.redirectTo) {
      return void response.writeHead(302, { location: options.redirectTo.urlOf(url) }).end();
    }
    answerGit(request, response, dirname(url.replace('/info/', '/')));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    env: { GIT_SSL_CAINFO: cert, no_proxy: '127.0.0.1' },
    logins,
    urlOf: (path, login) => `https://${login ? `${login}@` : ''}${host}${path}`,
  };
}

/** One request of a fetch from, or a push to, the repository at `path`. */
export function answerGit(request: IncomingMessage, response: ServerResponse, path: string): void {
  const isListing = request.method === 'GET';
  const isPush = request.url?.endsWith('receive-pack');
  const service = isPush ? 'receive-pack' : 'upload-pack';
  const args = [service, '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : [])];
  const git = spawn('git', [...args, path], {
    env: { PATH: process.env.PATH, GIT_PROTOCOL: 'version=2' },
  });
  const type = `application/x-git-${service}-${isListing ? 'advertisement' : 'result'}`;
  git.stdin.on('error', () => undefined);
  (request.headers['content-encoding'] ? request.pipe(createGunzip()) : request).pipe(git.stdin);
  response.writeHead(200, { 'content-type': type });
  // Pushes still use the first version of the protocol, which has this preamble.
  if (isPush && isListing) response.write('001f# service=git-receive-pack\n0000');
  git.stdout.pipe(response);
  response.once('close', () => git.kill());
}
