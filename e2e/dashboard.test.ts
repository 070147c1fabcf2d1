import { Client } from '@echelon/client';
import { describeWith, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import {
  follow,
  openTab,
  panelOf,
  press,
  reaches,
  region,
  rowOf,
  sees,
  useDashboard,
} from './support/dashboard';
import { shown } from './support/previews';
import { filesOn, makeRepository } from './support/repository';
import { leaf, nodeIn, TOKEN, told, useStack, writing } from './support/stack';

describeWith(['chromium'], 'the dashboard', () => {
  const stack = useStack();
  const open = useDashboard(stack);
  const QUICK = { previews: false, poll: false };

  it('takes a person through a whole interactive run', async () => {
    await stack.script({
      goal: { title: 'Greet people', brief: 'Print a greeting.' },
      questions: [
        { question: 'In which language?', recommended: 'English', alternatives: ['Welsh'] },
      ],
      root: {
        children: [
          writing(
            'words',
            { 'words.js': 'export const hello = "Hello";\n' },
            {
              title: 'Choose the words',
              brief: 'Be formal.',
              revised: {
                attempts: [{ write: { 'words.js': 'export const hello = "Shwmae";\n' } }],
              },
            },
          ),
          {
            key: 'ship',
            title: 'Ship it',
            dependsOn: ['words'],
            children: [leaf('print', { approval: true })],
          },
          leaf('slow'),
        ],
      },
    });
    const slow = stack.hold({ step: 'exec', node: 'root/slow' });
    const page = await open('/');
    const panel = panelOf(page);

    await follow(page, 'Start the first run');
    expect(page.url()).toBe(`${stack.url}/new`);
    await page.getByLabel('What should be done?').fill('Say hello');
    await page.getByLabel('Repository').fill('/no/such/folder');
    await page.getByText('More options').click();
    await page.getByLabel('Approval policy').fill('Whatever prints.');
    await press(page, 'Start run');
    await sees(page.getByRole('alert'), '/no/such/folder');
    await page.getByLabel('Repository').fill(makeRepository().path);
    await press(page, 'Start run');

    await page.getByRole('radio', { name: 'Welsh' }).check();
    expect(await page.title()).toMatch(/^\(1\) /);
    await press(page, 'Answer');
    const id = /runs\/([^/]+)/.exec(page.url())[1];
    stack.runIds.push(id);

    await press(region(page, 'Approve the goal'), 'Edit');
    await page.getByRole('textbox', { name: 'Goal' }).fill('Print a greeting in Welsh.');
    await press(page, 'Approve my wording');
    await press(page, 'Approve plan');
    expect(told(stack.calls('plan', 'root')[0])).toContain('Print a greeting in Welsh.');

    // The gate is reached, and then an edit upstream of it starts the work again.
    await sees(rowOf(page, 'root/ship/print'), 'for approval');
    await rowOf(page, 'root/words').click();
    await press(panel, 'Edit brief');
    await panel.getByRole('textbox', { name: 'Brief' }).fill('Be friendly.');
    const reached = (name) => panel.getByRole('group', { name }).getByRole('link').allInnerTexts();
    expect(await reached('Starts again')).toEqual(['Choose the words']);
    expect(await reached('Its planner decides')).toEqual(['Ship it']);
    await page.reload();
    await press(panel, 'Save as version 2');
    await sees(region(panel, 'Brief'), 'your words');
    await sees(region(panel, 'Brief'), 'Be friendly.');

    await openTab(page, 'versions');
    await panel.getByRole('link', { name: 'Version 1' }).click();
    await page.reload();
    await sees(panel, 'Ended by operator: The engineer edited the brief of root/words.');
    await sees(region(panel, 'Brief'), 'Be formal.');
    await openTab(page, 'diff');
    await sees(panel.locator('.token.string'), 'Hello');
    await press(panel, 'Back to the present');
    await openTab(page, 'diff');
    await sees(panel.locator('.token.string'), 'Shwmae');

    await sees(rowOf(page, 'root/ship/print'), 'for approval');
    await rowOf(page, 'root').getByRole('button', { name: '1 waiting for you' }).click();
    await sees(panel, 'print.txt');
    await press(region(panel, 'Approve the work'), 'Approve');
    await stack.whenDone(id, 'root/ship');

    // A limit that has already passed stops the run at a known point.
    await slow.reached();
    await stack.client.setBudget(id, { budgetMinutes: 0.001 });
    await reaches(page, 'paused');
    slow.release();
    await page.getByLabel('Total in dollars').fill('30');
    await page.getByLabel('Total minutes').fill('60');
    await press(page, 'Top up and resume');
    await sees(page, 'of $30.00');

    await follow(page, 'See the result');
    const poll = region(page, 'How did it go?');
    await poll.waitFor();
    expect(await page.getByRole('button', { name: /needs? you/ }).count()).toBe(0);
    for (const [index, rating] of ['5', '4', '3'].entries()) {
      await poll.getByRole('radiogroup').nth(index).getByRole('radio', { name: rating }).check();
    }
    await press(poll, 'Send ratings');
    await poll.waitFor({ state: 'detached' });

    const run = await stack.client.get(id);
    expect(run).toMatchObject({
      status: 'succeeded',
      budgetUsd: 30,
      answers: [{ answer: 'Welsh' }],
    });
    expect(filesOn(run)['words.js']).toContain('Shwmae');
    expect(await stack.events(id, 'run.rated')).toMatchObject([{ ratings: [5, 4, 3] }]);
    expect(await page.title()).toBe('Greet people · Echelon');
    await sees(region(page, 'Branch'), run.branch);
    await sees(region(page, 'Scores'), run.scores.delegationRunScore.toFixed(2));
    await sees(page.frameLocator('iframe'), 'Greet people');
    await follow(page, 'timeline');
    await sees(region(page, 'Critical path'), 'deliver');
    await page.locator('.bar').first().hover();
    await page.getByTitle(/planner-\w+: /).waitFor();
  });

  it('tops up a run that has run out of money, and is steered by keyboard', async () => {
    const failing = leaf('broken', { checks: ['echo "two is not three"; exit 1'] });
    const { id } = await stack.run(
      { root: { children: [leaf('fine'), failing] } },
      { ...QUICK, budgetUsd: 0.001, maxAttempts: 1 },
    );
    const page = await open(`/runs/${id}`);

    await page.getByLabel('Total in dollars').fill('5');
    await page.keyboard.press('Enter');
    await rowOf(page, 'root/broken').getByRole('img', { name: 'stuck' }).waitFor();
    await page.getByRole('tree').focus();
    await page.keyboard.press('ArrowLeft');
    await rowOf(page, 'root/fine').waitFor({ state: 'detached' });
    await page.keyboard.press('n');
    await panelOf(page).getByText('Log', { exact: true }).click();
    await sees(panelOf(page).locator('pre'), 'two is not three');
    await press(region(page, 'Stuck'), 'Skip with dependents');
    await reaches(page, 'succeeded');

    await page.keyboard.press('Escape');
    await panelOf(page).waitFor({ state: 'detached' });
    await page.getByRole('tree').press('Home');
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    await sees(panelOf(page), 'root/fine');
    expect(nodeIn(await stack.client.get(id), 'root/broken').status).toBe('skipped');

    await page.keyboard.press('Escape');
    await page.setViewportSize({ width: 400, height: 700 });
    await page.keyboard.press('2');
    const graph = page.getByRole('group', { name: 'Delegation graph' });
    await graph.evaluate((box) => box.scrollTo({ left: box.scrollWidth }));
    await press(page, 'Collapse all');
    await until(() => graph.evaluate((box) => box.scrollLeft === 0), 'the root to be in view');
  });

  it('sends a goal, a plan and finished work back with a note, and retries with a hint', async () => {
    const { id } = await stack.run(
      {
        revisedGoal: { brief: 'Export the list as JSON.' },
        root: { children: [leaf('a', { approval: true }), leaf('b')] },
      },
      { ...QUICK, interactive: true, approvePlan: true, approvalPolicy: 'Money.', maxAttempts: 1 },
    );
    const page = await open(`/runs/${id}`);
    const hears = (step, words) =>
      until(() => stack.calls(step).some((call) => told(call).includes(words)), words);
    const reply = async (name, note, button, step) => {
      const card = region(page, name);
      const answered = page.locator(`[id="${await card.getAttribute('id')}"]`);
      await card.getByLabel('Note').fill(note);
      await press(card, button);
      await answered.waitFor({ state: 'detached' });
      await hears(step, note);
    };

    await reply('Approve the goal', 'Use JSON.', 'Send back', 'refine');
    await sees(region(page, 'Approve the goal'), 'Export the list as JSON.');
    expect(await page.getByLabel('Note').inputValue()).toBe('');
    await press(page, 'Approve goal');
    await reply('Approve the plan', 'Keep it small.', 'Send back', 'plan');
    await press(page, 'Approve plan');

    await rowOf(page, 'root/a').click();
    await region(page, 'Approve the work').getByLabel('Note').fill('Round to cents.');
    await press(page, 'Send back');
    await sees(region(page, 'Stuck'), 'Round to cents.');
    await reply('Stuck', 'Try toFixed.', 'Retry', 'exec');
    await press(region(page, 'Approve the work'), 'Approve');

    await follow(page, 'See the result');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Bundle')]);
    const { branch } = await stack.client.get(id);
    expect(download.suggestedFilename()).toBe(`${id}.bundle`);
    const heads = execFileSync('git', ['bundle', 'list-heads', await download.path()]);
    expect(`${heads}`).toContain(`refs/heads/${branch}`);

    // As over plain HTTP from another machine.
    await page.evaluate(() => delete Navigator.prototype.clipboard);
    await press(page, "Copy the branch's name");
    await page.getByTitle('Copied').waitFor();
    expect(await page.evaluate(() => getSelection().toString())).toBe(branch);
  });

  it('keeps what a person is typing while the node changes, and invalidates a preview', async () => {
    const slides = [{ title: 'Run `npm start`', bullets: ['Then open `/notes`.'] }];
    const { id } = await stack.run(
      { root: { children: [shown('x', 'slideshow', { 'x.txt': 'x' }, { slides })] } },
      { poll: false },
    );
    const page = await open(`/runs/${id}/previews?node=root/x`);
    const panel = panelOf(page);
    const hasVersions = (count) => sees(panel.getByRole('tab', { name: 'versions' }), `${count}`);
    const expected = panel.getByRole('textbox', { name: 'Expected output' });
    const request = page.getByRole('textbox', { name: 'What should be different?' });
    await sees(page.frameLocator('iframe').locator('code'), 'npm start');
    await press(panel, 'Edit expected output');
    await expected.fill('A table.');
    await press(page, 'Request changes');
    await request.fill('Make it blue.');

    // The new version has no expected output yet, and no developer preview.
    const previewing = stack.hold({ step: 'preview' });
    await stack.edit(id, 'root/x', 'brief', 'Do it another way.');
    await sees(region(panel, 'Brief'), 'Do it another way.');
    await sees(page, 'This version has no preview yet');
    await sees(panel, 'moved on to version 2');
    expect(await expected.inputValue()).toBe('A table.');
    expect(await request.inputValue()).toBe('Make it blue.');
    previewing.release();
    await reaches(page, 'succeeded');
    await press(panel, 'Discard');
    await press(page, 'Apply them to version 2');
    await press(page, 'Save as version 3');
    await until(() => told(stack.calls('exec').at(-1)).includes('Make it blue.'), 'the request');
    await stack.atRest(id);

    await hasVersions(3);
    await press(page, 'Invalidate');
    await press(page, 'Do it again');
    await hasVersions(4);
    expect(nodeIn(await stack.atRest(id), 'root/x')).toMatchObject({ version: 4, status: 'done' });

    const { token } = await stack.client.access.createToken({ name: 'guest', scope: 'read' });
    const guest = await open(
      `/runs/${id}/previews`,
      await new Client(stack.url, token).signInCode(),
    );
    for (const name of ['Request changes', 'Invalidate']) {
      expect(await guest.getByRole('button', { name }).isDisabled()).toBe(true);
    }
  });

  it('notifies the desktop of a decision that is needed, and takes the answer', async () => {
    const refining = stack.hold({ step: 'refine' });
    const goal = { checks: ['echo all is well', 'echo no linter; exit 1'] };
    const { id } = await stack.submit({ goal, root: { children: [leaf('a')] } }, QUICK);
    const page = await open(`/runs/${id}`);
    await sees(rowOf(page, 'root'), 'refining the goal');
    // A headless page always has the focus, and no desktop.
    await page.evaluate(() => {
      document.hasFocus = () => false;
      window.Notification = class {
        static permission = 'granted';
        constructor(title, { body }) {
          window.notified = [...(window.notified ?? []), body];
        }
      };
    });
    refining.release();

    await page.getByText('Its output').click();
    await sees(page.locator('pre'), 'no linter');
    expect(await page.locator('pre').innerText()).not.toContain('all is well');
    await page.getByRole('radio', { name: 'excuse', exact: true }).check();
    await press(page, 'Answer');
    await follow(page, 'See the result');
    await sees(page, 'Excused by a person');
    expect(await page.evaluate(() => window.notified)).toEqual([
      expect.stringContaining('Before any change'),
    ]);
  });

  it('asks for the token when a link is no good, and pauses, resumes and cancels', async () => {
    stack.hold({ step: 'preview' });
    stack.hold({ step: 'exec' });
    const { id } = await stack.submit({ root: { children: [leaf('a')] } });
    const page = await open(`/runs/${id}`, { code: 'stale' });

    await sees(page, 'Get a new one');
    expect(page.url()).not.toContain('stale');
    await page.getByLabel('Or paste the token').fill('wrong');
    await press(page, 'Sign in');
    await sees(page, "That is not this gateway's token.");
    await page.getByLabel('Or paste the token').fill(` ${TOKEN} `);
    await press(page, 'Sign in');

    await sees(rowOf(page, 'root/a'), 'previewing');
    await press(page, 'More actions');
    await page.getByRole('menuitem', { name: 'Skip previews' }).click();
    await sees(rowOf(page, 'root/a'), 'executing');
    await press(page, 'Pause');
    await reaches(page, 'paused');
    await press(page, 'Resume');
    await reaches(page, 'running');
    await press(page, 'More actions');
    await page.getByRole('menuitem', { name: 'Cancel run' }).click();
    await press(page.getByRole('alertdialog'), 'Cancel run');
    await reaches(page, 'cancelled');

    await page.goto(`${stack.url}/runs/no-such-run`);
    await sees(page, 'There is no such run');
  });
});
