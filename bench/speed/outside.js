// What reaches other services: GitHub and a webhook's receiver, each a stand-in on the loopback.
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { fromSource } from '../support/bundle.js';
import { timePress } from './browser.js';
import { grid, times } from './shapes.js';

/** Before the rig's services start, since they read this from their environment. */
export async function withOutside(rig, work) {
  const { GITHUB_TOKEN, MockGitHub } = await fromSource("export * from './e2e/support/github';");
  const github = await MockGitHub.start();
  const receiver = createServer((_request, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');

  const ECHELON_CONFIG = join(rig.dir, 'config.json');
  const webhooks = [{ name: 'team', format: 'slack', events: ['run.failed'] }];
  await writeFile(ECHELON_CONFIG, JSON.stringify({ github: { apiUrl: github.apiUrl }, webhooks }));
  const ECHELON_WEBHOOK_TEAM_URL = `http://127.0.0.1:${receiver.address().port}`;
  Object.assign(rig.env, github.env, { GITHUB_TOKEN, ECHELON_CONFIG, ECHELON_WEBHOOK_TEAM_URL });
  try {
    return await work(github);
  } finally {
    const stores = github.repositories.values().map(({ bare }) => bare);
    for (const dir of [...stores, dirname(github.env.GIT_SSL_CAINFO)])
      await rm(dir, { recursive: true });
    receiver.close();
  }
}

export async function* outside(
  rig,
  { timed, cli, page, cancelling, github },
  { side, runs, files },
) {
  const { client } = rig;
  const sendTest = async () => {
    const { error } = await client.webhooks.test('team');
    if (error) throw new Error(error);
  };
  yield [
    `A webhook's test, with ${runs} runs`,
    { HTTP: timed(sendTest), CLI: cli('webhooks', 'test', 'team') },
  ];

  const hosted = async (fields) => github.add(fields, { path: await rig.repository() });
  await rig.script(grid(1, 1, { latencyMs: { refine: 600_000 } }));
  const comments = times(files / 10, (n) => `Remark ${n}.`);
  const { url, local } = await hosted({
    issues: { 1: { title: 'Files', body: 'Write them.', comments } },
  });
  const [issue, repo] = [`${url}/issues/1`, local.path];
  yield [
    `Submitting an issue of ${comments.length} comments`,
    {
      HTTP: cancelling(timed(() => rig.submit({ repo, issue }))),
      CLI: cancelling(cli('run', '--issue', issue, '--repo', repo, '--detach')),
    },
  ];

  await rig.script(grid(side, side));
  const attempt = (timerOf) => async () => {
    const { local, pulls } = await hosted();
    const tookMs = await timerOf((await rig.run({ repo: local.path })).view.id)();
    if (pulls.length !== 1) throw new Error('No pull request was opened.');
    return tookMs;
  };
  const open = async (id) => {
    await client.pullRequest.ask(id, { draft: true });
    await client.follow(id, () => undefined, {
      until: ({ run }) => /opened|failed/.test(run.pullRequest.status),
    });
  };
  const press = (tab) =>
    timePress(tab, 'Push to GitHub and open it', '[aria-label="Pull request"] a');
  yield [
    `Opening a pull request of ${side ** 2} leaves`,
    {
      HTTP: attempt((id) => timed(() => open(id))),
      CLI: attempt((id) => cli('pr', id)),
      page: attempt((id) => page(`/runs/${id}/result`, 'main .card', press)),
    },
    1,
  ];
}
