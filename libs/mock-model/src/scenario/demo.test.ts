import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { goalSchema, planSchema, ROOT } from '@echelon/domain';
import { expect, it } from '@jest/globals';
import { loadScenario } from '..';
import { tempFolder } from '../test/harness';
import { planOf } from './plans';
import { goalOf } from './refinement';
import { attemptOf, childrenOf, isChunk, type Node } from './tree';

const demo = await loadScenario(
  fileURLToPath(new URL('../../../../examples/demo.json', import.meta.url)),
);
const root: Node = { id: ROOT, script: demo.root };
const everyNode = (node: Node): Node[] => [...childrenOf(node).flatMap(everyNode), node];

async function checkOut() {
  const cwd = await tempFolder();
  const write = (files: Record<string, string | null> = {}) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text as string);
    }
  };
  const passes = ({ script }: Node) =>
    (script.checks ?? []).every((check) => spawnSync(check, { cwd, shell: true }).status === 0);
  write(demo.files);
  return { write, passes };
}

it('has tests that fail at the start and pass with the last attempts', async () => {
  const { write, passes } = await checkOut();
  expect(passes(root)).toBe(false);

  write(attemptOf(root, 1).write);

  expect(passes(root)).toBe(true);
});

it('passes every gate in order, but for the first attempt at CSV', async () => {
  const { write, passes } = await checkOut();
  const failures = [];

  for (const node of everyNode(root)) {
    for (const [index, attempt] of (node.script.attempts ?? [{}]).entries()) {
      write(attempt.write);
      if (!passes(node)) failures.push(`${node.id} attempt ${index + 1}`);
    }
  }

  expect(failures).toEqual(['root/reports/csv attempt 1']);
});

it('gives a goal and plans that the product accepts as they are', () => {
  const plans = everyNode(root).filter(isChunk).map(planOf);

  expect(goalSchema.parse(goalOf(demo))).toEqual(demo.goal);
  expect(plans.map((plan) => planSchema.parse(plan))).toEqual(plans);
});
