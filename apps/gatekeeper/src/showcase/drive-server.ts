// Starts a project's server and calls it. Each sandboxed command has a network of its own, so one
// small program does both, and reports in one line of JSON.
import type { ApiCall, Reply, Server } from '@echelon/domain';
import { quote } from '@echelon/workspace';
import * as z from 'zod';
import type { Bench } from './bench';
import { BuildFailure } from './build-failure';

const START_SECONDS = 90;
const CALL_SECONDS = 30;
const MAX_REPORT_BYTES = 64 * 1024 * 1024;
/** For a page or an OpenAPI document. */
export const MAX_DOCUMENT_BYTES = 4 * 1024 * 1024;

export type Request = Pick<ApiCall, 'method' | 'path' | 'headers' | 'body'> & { maxBytes: number };

/** Source text, because the product is bundled and has no file for the sandbox to run. */
const DRIVER = String.raw`
  const { spawn } = require('node:child_process');
  const { request } = require('node:http');
  const { connect } = require('node:net');
  const { setTimeout: sleep } = require('node:timers/promises');
  const { start, port, first, requests, startSeconds, callSeconds } = job;
  const address = { host: 'localhost', port };
  const report = { output: '', replies: [], failure: null };

  const isListening = () => new Promise((resolve) => {
    const socket = connect(address, () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });

  const send = ({ method, path, headers, body, maxBytes }) => new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(callSeconds * 1000);
    const fail = (error) => reject(new Error(method + ' ' + path + ' got no whole answer: ' +
      (signal.aborted ? 'it took over ' + callSeconds + ' seconds' : error.message || error.code) + '.'));
    if (body !== undefined) headers = { 'content-length': Buffer.byteLength(body), ...headers };
    request({ ...address, method, path, headers, signal, agent: false }, async (response) => {
      const chunks = [];
      let size = 0;
      try {
        for await (const chunk of response) {
          chunks.push(chunk);
          if ((size += chunk.length) > maxBytes) break;
        }
      } catch (error) {
        return fail(error);
      }
      resolve({
        status: response.statusCode,
        type: response.headers['content-type'] ?? '',
        body: Buffer.concat(chunks).subarray(0, maxBytes).toString(),
        isCut: size > maxBytes,
      });
    }).on('error', fail).end(body);
  });

  async function drive() {
    // Where the loopback is shared, another program's answer would pass for this one's.
    if (await isListening()) throw new Error('Port ' + port + ' is taken. Use another.');
    const env = { ...process.env, PORT: port };
    const server = spawn('bash', ['-c', start], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [server.stdout, server.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (report.output = (report.output + text).slice(-32000)));
    }
    let ending = null;
    server.on('exit', (code, signal) => (ending = signal ?? 'code ' + code));

    const deadline = Date.now() + startSeconds * 1000;
    for (let last = 'Nothing listened on port ' + port + '.'; ; await sleep(100)) {
      if (ending) throw new Error('The server exited with ' + ending + ' before it answered.');
      if (Date.now() > deadline) throw new Error('The server was not ready in ' + startSeconds + ' seconds. ' + last);
      if (!(await isListening())) continue;
      const reply = await send(first).catch((error) => void (last = error.message));
      if (!reply) continue;
      last = 'GET ' + first.path + ' answered ' + reply.status + ', not 2xx: ' + reply.body.slice(0, 500);
      // These are how a server says that it is still starting.
      if ([502, 503].includes(reply.status)) continue;
      if (reply.status >= 300) throw new Error(last);
      report.replies.push(reply);
      break;
    }
    for (const next of requests) report.replies.push(await send(next));
  }

  drive()
    .catch((error) => (report.failure = error.message))
    // The server's last words may still be on their way.
    .then(() => sleep(100))
    .then(() => process.stdout.write('\n' + JSON.stringify(report), () => process.exit()));`;

const replySchema = z.object({
  status: z.int(),
  type: z.string(),
  body: z.string(),
  isCut: z.boolean(),
});
const reportSchema = z.object({
  output: z.string(),
  replies: z.array(replySchema),
  failure: z.string().nullable(),
});

export function documentAt(path: string): Request {
  return { method: 'GET', path, headers: {}, maxBytes: MAX_DOCUMENT_BYTES };
}

/** Gives the answer that showed the server to be ready, and then one for each request. */
export async function driveServer(
  bench: Bench,
  { start, port, path }: Server,
  requests: Request[] = [],
): Promise<{ page: Reply; replies: Reply[] }> {
  const first = { ...documentAt(path), headers: { accept: 'text/html, */*' } };
  const startSeconds = Math.min(START_SECONDS, bench.limitSeconds / 2);
  const job = { start, port, first, requests, startSeconds, callSeconds: CALL_SECONDS };
  // JSON holds no line break, so nothing in the job can end the here-document.
  const node = `${quote(process.execPath)} --input-type=commonjs`;
  const { output, exitCode, timedOut } = await bench.runUnlogged(
    `${node} <<'DRIVER'\nconst job = ${JSON.stringify(job)};${DRIVER}\nDRIVER`,
    MAX_REPORT_BYTES,
  );
  if (exitCode !== 0) {
    bench.note(`$ ${start}\n${output.slice(-4000)}`);
    const ending = timedOut ? `stopped after ${bench.limitSeconds} seconds` : 'killed';
    throw new BuildFailure(`The server and the calls to it were ${ending}.`);
  }

  const report = reportSchema.parse(JSON.parse(output.slice(output.lastIndexOf('\n'))));
  const answered = [first, ...requests]
    .slice(0, report.replies.length)
    .map(
      (sent, index) => `[${sent.method} ${sent.path} answered ${report.replies[index]?.status}]`,
    );
  bench.note([`$ ${start}`, report.output.trimEnd(), ...answered].join('\n'));
  const [page, ...replies] = report.replies;
  if (report.failure !== null || !page) throw new BuildFailure(report.failure ?? 'No answer came.');
  return { page, replies };
}
