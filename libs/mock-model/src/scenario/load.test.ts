import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { loadScenario, parseScenario, ScenarioError } from '..';
import { tempFolder } from '../test/harness';

const withChild = (child: object) => ({ root: { children: [child] } });

it('accepts the fields that no step acts on yet', () => {
  const scenario = {
    prompt: 'Do it',
    options: { budgetUsd: null },
    latencyMs: { seams: 5, score: 5 },
    ...withChild({
      key: 'a',
      approval: true,
      seams: { 'a.ts': '' },
      attempts: [{ review: 'trivial', fix: { 'a.ts': 'x' } }],
      revised: { children: [{ key: 'b' }] },
    }),
  };

  expect(parseScenario(scenario)).toEqual(scenario);
});

it.each([
  [{ prompt: undefined }, 'prompt: Give the request'],
  [{ latencyMs: { execute: 5 } }, 'latencyMs: Unknown field "execute". Use refine,'],
  [{ root: { key: 'root' } }, 'root.key: The root has no key'],
  [{ root: { fanOut: 2, children: [{ key: 'a' }] } }, 'root.fanOut: It makes up the children'],
  [withChild({}), 'root.children[0].key: Give each child a key'],
  [withChild({ key: 'A' }), 'root.children[0].key: Use only lower-case'],
  [withChild({ key: 'a', check: [] }), 'root.children[0]: Unknown field "check". Use key,'],
  [withChild({ key: 'a', attempts: [{ review: 'ok' }] }), 'attempts[0].review: Invalid option'],
  [{ faults: [{ step: 'exec' }] }, 'faults[0]: Give exactly one of'],
  [{ faults: [{ status: 500, stream: 'stall' }] }, 'faults[0]: Give exactly one of'],
])('names the field and the fix for %j', (change, problem) => {
  const parse = () => parseScenario({ prompt: 'Do it', root: {}, ...change });

  expect(parse).toThrow(ScenarioError);
  expect(parse).toThrow(problem);
});

it('loads a file with a byte order mark, and names one that it cannot load', async () => {
  const path = join(await tempFolder(), 'scenario.json');
  await expect(loadScenario(path)).rejects.toThrow(ScenarioError);

  await writeFile(path, '{ "prompt": ');
  await expect(loadScenario(path)).rejects.toThrow(`${path} is not valid JSON`);

  await writeFile(path, '\uFEFF{ "prompt": "Do it", "root": {} }');
  await expect(loadScenario(path)).resolves.toEqual({ prompt: 'Do it', root: {} });
});
