import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** Serves the repositories in a folder on loopback, to those who know the login. */
export async function serveRepositories(root: string, login: string) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(login)}`) {
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const isListing = request.method === 'GET';
    const path = join(root, dirname(request.url!.replace('/info/', '/')));
    const args = ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : [])];
    const env = { PATH: process.env.PATH, GIT_PROTOCOL: 'version=2' };
    const type = `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`;
    const input = await buffer(request);
    response.writeHead(200, { 'content-type': type });
    response.end(execFileSync('git', [...args, path], { env, input }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  process.env.no_proxy = '127.0.0.1';
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close(),
  };
}
