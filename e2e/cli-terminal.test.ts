// The prompts, through a real pseudo-terminal.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { idIn, person, script } from './support/person';
import { slideshow } from './support/previews';
import { leaf } from './support/stack';

const [ENTER, DOWN, CTRL_C] = ['\r', '\x1b[B', '\x03'];
const HOSTILE = '\x1b]0;owned\x07\x1b[2J';
const QUESTIONS = [
  {
    question: `Which store?${HOSTILE}`,
    recommended: 'JSON',
    alternatives: ['SQLite'],
    reason: 'It is there.',
  },
  { question: 'Ignore case?', recommended: 'yes' },
  { question: 'What is the flag called?', recommended: '--tag' },
];
const menu = (title) => new RegExp(`${title}[^]*?navigate`);

// The `script` of macOS takes other flags, and cannot read its keys from a pipe.
const onLinux = process.platform === 'linux' ? describe : describe.skip;

onLinux('on a terminal', () => {
  const { dataDir, echelon, atTerminal, type } = person();
  const shown = async (...args) => JSON.parse((await echelon(['show', ...args, '--json'])).stdout);
  const runIdOn = async (screen) => (await screen.on(/Run (\S+) on/))[1];

  it('asks the questions, takes an edited goal and brief, approves the plan and polls', async () => {
    await script({
      questions: QUESTIONS,
      goal: {
        brief: `Add tags.${HOSTILE}`,
        criteria: ['Tags work.'],
        assumptions: ['No colours.'],
      },
      streamMs: { plan: 1500 },
      root: {
        risks: [{ probe: 'research', description: 'Is it fast?', report: 'Fast enough.' }],
        children: [leaf('a', { preview: `a.txt appears${HOSTILE}` }), leaf('b')],
      },
    });
    const screen = atTerminal(['run', 'Add tags'], {
      EDITOR: `perl -pi -e 's/^/Mine: / if $. == 1'`,
    });
    const id = await runIdOn(screen);

    await screen.on(menu('1 of 3[^]*JSON \\(recommended\\)[^]*It is there'), ENTER);
    await screen.on(menu('2 of 3'), DOWN + DOWN + ENTER);
    await screen.on(/Your answer:/, `Only ASCII${ENTER}`);
    await screen.on(/3 of 3[^]*Your answer: \(--tag\)/, ENTER);
    await screen.on(menu('Add tags.[^]*Tags work.[^]*No colours.[^]*the goal\\?'), DOWN + ENTER);
    await screen.on(menu('Your wording\\s+Mine: Add tags.'), ENTER);
    await screen.on(/ {2}draft/);
    await screen.on(/Is it fast\?[^]*Fast enough[^]*\[never executed\]\s+a.txt appears/);
    await screen.on(menu('Forecast[^]*Budget +\\$20.00[^]*Approve the plan'), DOWN + ENTER);
    await screen.on(menu('Whose brief'), DOWN + DOWN + ENTER);
    await screen.on(menu('root/b · v2[^]*Mine: [^]*Approve the plan'), ENTER);
    await screen.on(/Branch +echelon\/[^]*git merge[^]*what you meant\?/, '5');
    await screen.on(/your trust\?/, '3');
    await screen.on(/the criteria\?/, '4');
    await screen.on(/Score .*poll 0.75/);

    expect(await screen.exitCode).toBe(0);
    expect(screen.raw()).not.toMatch(/owned|\[2J/);
    const { run, nodes } = await shown(id);
    expect(run.answers.map(({ answer }) => answer)).toEqual(['JSON', 'Only ASCII', '--tag']);
    expect(nodes.map(({ brief }) => brief.startsWith('Mine: '))).toEqual([true, false, true]);
    expect(readdirSync(join(dataDir, 'drafts'))).toEqual([]);
  });

  it('drops a prompt that is answered elsewhere, and loses nothing to Ctrl-C', async () => {
    await script({ questions: [QUESTIONS[1]], root: { children: [leaf('c')] } });
    const screen = atTerminal(['run', 'Add c'], { EDITOR: `perl -pi -e 's/^/Mine: / if $. == 1'` });
    const id = await runIdOn(screen);
    await screen.on(menu('Ignore case'));

    expect((await echelon(['answer', id, 'y'])).exitCode).toBe(3);
    await screen.on(menu('settled elsewhere[^]*the goal\\?'), DOWN + ENTER);
    await screen.on(menu('your wording\\?'), CTRL_C);
    expect(await screen.exitCode).toBe(130);

    expect((await type(screen.text(), ' --file ')).exitCode).toBe(0);
    expect((await shown(id, 'root')).node.brief).toMatch(/^Mine: /);
    for (const key of [ENTER, CTRL_C]) {
      const watching = atTerminal(['watch', id]);
      await watching.on(/what you meant\?/, key);
      expect(await watching.exitCode).toBe(0);
    }
    expect((await shown(id)).run.scores.humanPoll).toBeNull();
  });

  it('asks about a spent budget, an approval and a stuck node', async () => {
    const children = [
      leaf('d', { approval: true }),
      leaf('bad', { checks: ['false'], dependsOn: ['d'] }),
    ];
    await script({ root: { children } });
    const flags = ['--budget-usd', '0.001', '--max-attempts', '1', '--no-poll'];
    const screen = atTerminal(['run', 'Add d', '--yes', '--approval-policy', 'All.', ...flags]);

    await screen.on(menu('The run is paused'), ENTER);
    await screen.on(/total in dollars/, `9${ENTER}`);
    await screen.on(menu('Report[^]*d.txt +\\+1 -0'), DOWN + ENTER);
    await screen.on(menu('\\+\\+\\+ b/d.txt'), ENTER);
    await screen.on(menu('root/bad is stuck'), DOWN + DOWN + ENTER);
    expect(await screen.exitCode).toBe(3);

    const [, id] = /answer (\S+) stuck-\d+ skip/.exec(screen.text());
    const again = atTerminal(['answer', id]);
    await again.on(menu('root/bad is stuck'), DOWN + ENTER);
    await again.on(/Succeeded[^]*of \$9.00[^]*Skipped, .*\n.*root\/bad/);
    expect(await again.exitCode).toBe(0);
  });

  it("shows the end of an escalation's log, and points to an approval's preview", async () => {
    await script({
      goal: { checks: ['seq 1 50; false', 'seq 100 150'] },
      root: { children: [{ ...slideshow(), approval: true }] },
    });
    const logEnd = /The log ends:\n {2}\| 3\d\n[^]*\| 50\n/;
    const piped = await echelon(['run', 'Add notes', '--approval-policy', 'All.', '--no-poll']);
    expect(piped.stdout).toMatch(logEnd);
    const id = idIn(piped);

    const screen = atTerminal(['watch', id]);
    await screen.on(logEnd);
    await screen.on(menu('Before any change'), DOWN + ENTER);
    await screen.on(menu(`preview ${id} root/docs`), ENTER);
    expect(await screen.exitCode).toBe(0);
  });

  it('asks about the goal but not the plan with --plan-only, and obeys NO_COLOR', async () => {
    await script({ root: { children: [leaf('g')] } });
    const screen = atTerminal(['run', 'Add g', '--plan-only'], { NO_COLOR: '1' });

    await screen.on(menu('the goal\\?'), ENTER);
    await screen.on(/Forecast .* for 1 leaf[^]* approve \S+ plan-/);

    expect(await screen.exitCode).toBe(3);
    expect(
      screen
        .raw()
        .split('\x1b[')
        .filter((code) => /^[\d;]*m/.test(code)),
    ).toEqual([]);
  });

  it.each(['--yes', '--json'])('never prompts with %s', async (flag) => {
    await script({ questions: [QUESTIONS[1]], root: { children: [leaf('e'), leaf('f')] } });
    const screen = atTerminal(['run', 'Add e', flag]);

    await screen.on(/Score +\d[^]*Assumed:[^]*Ignore case\? yes/);
    expect(await screen.exitCode).toBe(0);
  });
});
