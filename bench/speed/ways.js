// The interfaces. Each takes what to do, and gives a function that does it once and returns its time.
import { once } from 'node:events';
import { Client as Agent } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openPage, withBrowser } from './browser.js';
import { millisecondsOf } from './figures.js';
import { BIN, end } from './rig.js';

export async function withWays(rig, work) {
  const env = { ...rig.env, ECHELON_URL: rig.url };
  const agent = new Agent({ name: 'bench', version: '1' });
  await agent.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], env }),
  );
  return withBrowser((browser) => work(waysOf(rig, env, agent, browser))).finally(() =>
    agent.close(),
  );
}

function waysOf(rig, env, agent, browser) {
  const { client } = rig;
  const timed = (work) => () => millisecondsOf(work);
  const onPage = (path, drawn, work) => async () => {
    const { page, tookMs } = await openPage(browser, rig, path, drawn);
    return Promise.resolve(work?.(page) ?? tookMs).finally(() => page.close());
  };
  return {
    timed,
    cli: (...args) => timed(() => rig.echelon(args, env)),
    /** For a command that goes on to follow the run: until its first words. */
    following:
      (...args) =>
      async () => {
        let child;
        const tookMs = await millisecondsOf(() => {
          child = rig.echelon(args, env);
          child.catch(() => undefined);
          return Promise.any([once(child.stdout, 'data'), once(child.stderr, 'data')]);
        });
        await end(child);
        return tookMs;
      },
    mcp: (name, input = {}) =>
      timed(async () => {
        const { isError, content } = await agent.callTool({ name, arguments: input });
        if (isError) throw new Error(content[0].text);
      }),
    /** Times its opening, unless `work` gives a time of its own. */
    page: onPage,
    /** For a timer that submits a run, which is cancelled afterwards. */
    cancelling: (time) => async () => {
      const tookMs = await time();
      await client.command((await client.list()).runs[0].id, 'cancel');
      return tookMs;
    },
    /** Gives the time, and throws unless what was timed brought this event to the run. */
    async bringing(event, id, time) {
      const { seq } = await client.get(id);
      const tookMs = await time();
      if ((await client.allEvents(id, seq)).some(({ type }) => type === event)) return tookMs;
      throw new Error(`There was no ${event}.`);
    },
  };
}
