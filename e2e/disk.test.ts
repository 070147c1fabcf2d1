import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { makeRepository } from './support/repository';
import { leaf, useStack } from './support/stack';

const CAP_MB = 6;
const stack = useStack({ config: { storage: { cacheMb: CAP_MB } } });

/** Each takes about 1 MB as a git cache, as a checkout, and as a setup. */
function repository() {
  return makeRepository({
    large: randomBytes(1_000_000),
    '.echelon.yml': 'setup: cp large installed\nchecks: test -s installed',
  }).path;
}

it('keeps workspaces and caches under their cap after a hundred runs', async () => {
  await stack.script({ root: { children: [leaf('a')] } });
  const repos = Array.from({ length: 10 }, repository);
  // Three in ten deliver. The rest are imported and then stopped, most with no repository.
  const lanes = repos.map(async (repo) => {
    const ends = [];
    for (let n = 0; n < 10; n++) {
      const input = { prompt: 'Go.', previews: false, repo: n % 5 === 0 ? repo : undefined };
      const { id } = await stack.client.submit({ ...input, interactive: n > 1 && n !== 5 });
      const run = await stack.atRest(id);
      if (run.status === 'waiting') await stack.request('POST', `/v1/runs/${id}/cancel`);
      ends.push(await stack.client.get(id));
    }
    return ends;
  });
  const runs = (await Promise.all(lanes)).flat();

  const delivered = runs.filter(({ status }) => status === 'succeeded');
  expect([runs.length, delivered.length]).toEqual([100, 30]);
  const data = join(stack.dir, 'all');
  const usedMb = () =>
    parseInt(execFileSync('sh', ['-c', 'du -skc workspaces imports | tail -1'], { cwd: data })) /
    1024;
  await until(() => usedMb() <= CAP_MB, 'the caches to be trimmed');
  expect(readdirSync(join(data, 'workspaces/setups')).length).toBeGreaterThan(0);
  expect(readdirSync(join(data, 'imports'))).toEqual([]);
  const results = delivered.filter(({ repo }) => !repos.includes(repo)).map(({ id }) => id);
  expect(readdirSync(join(data, 'repositories')).sort()).toEqual(results.sort());
}, 600_000);
