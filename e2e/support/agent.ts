// Another coding agent: the SDK's client, against the built command.
import { afterEach } from '@jest/globals';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BIN } from './bin';

const clients = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

export async function agentAt(cwd, env, flags = []) {
  const client = new Client({ name: 'an-agent', version: '1' });
  const args = [BIN, 'mcp', ...flags];
  const options = { command: process.execPath, args, cwd, env };
  await client.connect(new StdioClientTransport({ ...options, stderr: 'ignore' }));
  clients.push(client);
  const call = (name, input = {}) => client.callTool({ name, arguments: input });
  const read = async (...both) => {
    const result = await call(...both);
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  };
  const atRest = async ({ id }) => {
    for (;;) {
      const run = await read('status', { run: id, waitSeconds: 600 });
      if (run.status !== 'running') return run;
    }
  };
  return { client, call, read, atRest };
}
