import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeWith } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { examined } from './support/doctor';
import { mock, person, script } from './support/person';
import { leaf } from './support/stack';

const ONE_LEAF = { root: { children: [leaf('a')] } };
const saying = expect.stringMatching;
const submitIn = (body) => body.tools.find(({ name }) => name === 'submit');

describeWith(['sandbox'], 'echelon doctor --live', () => {
  const { echelon, home } = person();

  it("calls each model and each schema once, for a few cents, with a run's own requests", async () => {
    await script(ONE_LEAF, { keepBodies: true });
    const { checks, faults, live, stderr, exitCode } = await examined(echelon, ['--live']);
    const trials = [...mock.calls];
    const named = (kind) => checks.filter(({ check }) => check.startsWith(kind));

    expect([exitCode, faults]).toEqual([0, {}]);
    expect(stderr).toContain('no more than $0.25');
    expect(new Set(trials.map(({ model }) => `model ${model}`))).toEqual(
      new Set(named('model').map(({ check }) => check)),
    );
    // The tools take a call and its answer.
    expect([named('model').length, trials.length]).toEqual([7, 7 + named('schema').length + 2]);
    expect(live).toEqual({
      capUsd: 0.25,
      calls: trials.length,
      spentUsd: expect.closeTo(mock.billedUsd(), 8),
    });
    expect(live.spentUsd).toBeLessThan(0.05);

    expect((await echelon(['run', 'Add a', '--json'])).exitCode).toBe(0);
    const real = mock.calls.slice(trials.length);
    const toolsOf = (calls) => calls.flatMap(({ body }) => body.tools);
    const submits = (calls) => calls.map(({ body }) => submitIn(body));
    const fieldsOf = (calls) => new Set(calls.map(({ body }) => Object.keys(body).join()));
    expect(submits(trials)).toEqual(expect.arrayContaining(submits(real)));
    expect(toolsOf(trials)).toEqual(
      expect.arrayContaining(toolsOf(real.filter(({ step }) => step === 'exec'))),
    );
    expect(fieldsOf(trials)).toEqual(fieldsOf(real));
    await echelon(['stop']);
  });

  it('names each model and schema that the API rejects, and retries none', async () => {
    const reply = ({ model, body }) => {
      const { properties } = submitIn(body).input_schema;
      if (model === 'claude-fable-5-2') return { status: 400, message: 'Needs data retention' };
      if (body.output_config) return { status: 400, message: 'effort: not supported' };
      if (properties.misfits) return { status: 400, message: 'input_schema: \u001b[2Jinvalid' };
      if (properties.preview) return { content: [{ type: 'tool_use', name: 'submit', input: {} }] };
      if (body.messages.length > 1)
        return { status: 400, message: 'bound to a different conversation' };
    };
    await script(ONE_LEAF, { reply });
    const ECHELON_CONFIG = join(home, 'tiers.yml');
    const tiers = [
      { label: 'big', models: ['claude-fable-5-2', 'claude-haiku-5-5'] },
      { label: 'keen', models: ['claude-haiku-5-5'], effort: 'max' },
    ];
    writeFileSync(ECHELON_CONFIG, JSON.stringify({ tiers }));

    const { stdout, exitCode } = await echelon(['doctor', '--live'], { ECHELON_CONFIG });

    expect(stdout.match(/^(failed|warning) .*\n.*/gm)).toEqual([
      saying(/^warning +model claude-fable-5-2\n.*data retention.*fail over/),
      saying(/^failed +model claude-haiku-5-5 \(max\)\n.*effort: not supported/),
      saying(/^failed +tools\n.*thinking blocks/),
      saying(/^warning +schema preview\n.*no valid answer \(preview: /),
      saying(/^failed +schema score\n.*rejected a request.*input_schema: /),
    ]);
    expect([exitCode, stdout.includes('\u001b')]).toEqual([1, false]);
    expect(mock.calls.filter(({ status }) => status === 400)).toHaveLength(4);
  });

  it('keeps under its cap when every reply is as long as it may be', async () => {
    await script(ONE_LEAF, { reply: () => ({ content: [], outputTokens: 1_000_000 }) });

    const { faults, live, exitCode } = await examined(echelon, ['--live', '--budget-usd', '0.1']);

    expect(mock.billedUsd()).toBeGreaterThan(0.05);
    expect(mock.billedUsd()).toBeLessThanOrEqual(0.1);
    expect(live.spentUsd).toBeCloseTo(mock.billedUsd(), 8);
    expect(Object.values(faults)).toContainEqual(saying(/^failed: Not tried.*--budget-usd/));
    expect(exitCode).toBe(1);
  });
});

it('has a trial for the answer of every role', async () => {
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  const roles = ['planner', 'prober', 'executor', 'gatekeeper'].map((app) => `apps/${app}/src`);
  const { stdout } = await execa('grep', ['-rhoE', 'schema: [a-zA-Z]+Schema[, ]', ...roles], {
    cwd,
  });
  const listed = readFileSync(join(cwd, 'libs/domain/src/answer-schemas.ts'), 'utf8');
  const asked = stdout.match(/\w+Schema/g);

  expect(asked).toContain('planSchema');
  expect(asked.filter((name) => !listed.includes(`: ${name},`))).toEqual([]);
});
