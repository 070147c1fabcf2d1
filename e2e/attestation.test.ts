import { until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './support/bin';
import { filesOn } from './support/repository';
import { byNode, leaf, nodeIn, useStack } from './support/stack';

const stack = useStack();
const echelon = (...args) =>
  execa(process.execPath, [BIN, ...args], {
    env: { ...stack.env, ECHELON_URL: stack.url },
    extendEnv: false,
    timeout: 90_000,
  });

it('works on without a tier that has no model, says what waits, and starts that once fit', async () => {
  const opus = ['claude-opus-5-6', 'claude-opus-5-5'];
  const missingModels = [...opus, 'claude-haiku-5-5', 'claude-haiku-4-5'];
  const children = [leaf('a'), leaf('b', { tier: 'opus' })];
  await stack.script({ root: { children } }, { missingModels });
  await stack.restart();
  const { id } = await stack.client.submit({ prompt: 'Do the work.' });
  const watch = echelon('watch', id);
  let said = '';
  watch.stderr.on('data', (text) => (said += text));

  const waiting = await stack.whenDone(id, 'root/a');

  const reason = /No executor is attested for tier "opus"\. .* \(claude-opus-5-6, .* config file\./;
  expect(waiting).toMatchObject({ status: 'running', reason: expect.stringMatching(reason) });
  expect(nodeIn(waiting, 'root/b')).toMatchObject({ status: 'waiting', detail: waiting.reason });
  await until(() => said.includes(waiting.reason), 'the command line to give the reason');
  const { stdout } = await echelon('workers');
  expect(stdout).toMatch(/^executor-\w+ +fable,sonnet +0 +node/m);
  expect(stdout).toMatch(/^executor\.opus +unfit +0\/0\nexecutor\.sonnet +attested +0\/16$/m);
  expect(stdout).toContain('no model of tier "opus"');
  const isRecorded = async () =>
    (await stack.events(id, 'step.stranded')).some(({ reason }) => reason === waiting.reason);
  await until(isRecorded, 'the event');
  expect((await echelon('timeline', id, '--choices')).stdout).toMatch(
    /root\/b +No worker may take its step +No executor is attested for tier "opus"/,
  );

  missingModels.splice(0, opus.length);

  // Previews and scoring are on the tier that still has no model, and the run does without them.
  await watch;
  const run = await stack.client.get(id);
  expect(run).toMatchObject({ status: 'succeeded', reason: null, waits: [] });
  expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  expect(byNode(run, 'attempts')).toEqual({ root: 1, 'root/a': 1, 'root/b': 1 });
  expect(stack.mock.calls.filter(({ status }) => status !== 200)).toEqual([]);
});
