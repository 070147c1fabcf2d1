import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { tempDir } from './temp-dir';

export interface NpmRegistry {
  host: string;
  url: string;
  /** The path of each one so far. */
  requests: string[];
  /** While it says so, the package is not found. */
  isDown: () => boolean;
  close(): void;
}

/** An npm registry on the loopback, with the one package `answer`. */
export async function startNpmRegistry(): Promise<NpmRegistry> {
  const dir = tempDir();
  const manifest = { name: 'answer', version: '1.0.0' };
  mkdirSync(join(dir, 'package'));
  writeFileSync(join(dir, 'package/package.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'package/index.js'), 'module.exports = 42;\n');
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: dir });

  const requests: string[] = [];
  const server = createServer((request, reply) => {
    requests.push(request.url ?? '');
    if (request.url === '/answer.tgz') return void reply.end(tarball);
    if (request.url !== '/answer' || registry.isDown()) return void reply.writeHead(404).end();
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${url}/answer.tgz` } } };
    reply.setHeader('content-type', 'application/json');
    reply.end(JSON.stringify({ name: 'answer', 'dist-tags': { latest: '1.0.0' }, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}`;
  const close = (): void => server.close().closeAllConnections();
  const registry: NpmRegistry = { host, url, requests, isDown: () => false, close };
  return registry;
}
