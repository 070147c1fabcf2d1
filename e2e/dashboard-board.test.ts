// The board, the workers and a run's priority, as a person meets them in a real browser.
import { Client } from '@echelon/client';
import { startPostgres, until } from '@echelon/testing';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { colliding } from './support/collision';
import {
  follow,
  panelOf,
  press,
  reaches,
  region,
  rowOf,
  sees,
  useDashboard,
} from './support/dashboard';
import { leaves, useStack } from './support/stack';

const env = {};
let postgres;
beforeAll(async () => (env.DATABASE_URL = (postgres = await startPostgres()).url));
// The executor has a process of its own, so that a test can take it away.
const flags = ['--only', 'gateway,planner,prober,gatekeeper'];
const stack = useStack({ env, flags, config: { beat: { stallMinutes: 0.005 } } });
beforeAll(() => stack.serve('executor'));
afterAll(() => postgres?.stop());
const open = useDashboard(stack);

const LIST = [
  { id: 'search', description: 'Find things', criteria: 'It is fast,\nand it is right.' },
  { id: 'docs', description: 'Explain things' },
];
beforeEach(() => stack.client.board.setPriorities(LIST));

const listed = async () => (await stack.client.board.priorities()).map(({ id }) => id).join(' ');
const shown = (page) =>
  region(page, 'Priorities')
    .locator('ol > li')
    .evaluateAll((rows) => rows.map((row) => row.ariaLabel).join(' '));
const becomes = (page, ids) =>
  until(async () => (await listed()) === ids && (await shown(page)) === ids, ids);
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

it('keeps the list: adds, refuses, reorders by keyboard, edits, removes and undoes', async () => {
  const page = await open('/board');
  await press(page, 'Add a priority');
  await page.getByLabel('Id', { exact: true }).fill('search');
  await page.getByLabel('Description').fill('Take <b>money</b>');
  await page.getByLabel('Criteria').fill('Cards\n\n Wallets \n');
  await press(page, 'Add');
  await sees(page.getByRole('alert'), '"search" is used twice');
  await page.getByLabel('Id', { exact: true }).fill('checkout');
  await page.keyboard.press('Enter');
  await becomes(page, 'search docs checkout');
  await sees(page.getByRole('listitem', { name: 'checkout' }), 'Take <b>money</b>');

  await page.getByRole('button', { name: 'Move checkout up' }).press('Enter');
  await page.keyboard.press('Enter');
  await becomes(page, 'checkout search docs');
  await page.getByRole('button', { name: 'Move search down' }).press('Enter');
  await becomes(page, 'checkout docs search');
  expect(await focused(page)).toBe('Move search down');

  await press(page, 'Edit search');
  await page.getByLabel('Description').fill('Find anything');
  const theirs = { id: 'theirs', description: 'Added meanwhile' };
  await stack.client.board.setPriorities([...(await stack.client.board.priorities()), theirs]);
  await page.keyboard.press('Control+Enter');
  await until(async () => (await focused(page)) === 'Edit search', 'the form to close');

  await press(page, 'Remove checkout');
  await becomes(page, 'docs search theirs');
  await press(page, 'Undo');
  await becomes(page, 'checkout docs search theirs');
  expect(await stack.client.board.priorities()).toEqual([
    { id: 'checkout', description: 'Take <b>money</b>', criteria: ['Cards', 'Wallets'] },
    LIST[1],
    { ...LIST[0], description: 'Find anything' },
    theirs,
  ]);
});

it('gives a new run a priority, changes it, and shows what a beat does for the run', async () => {
  await stack.script({ root: { children: leaves(6) } });
  const executing = stack.hold({ step: 'exec' });
  const page = await open('/new');
  await page.getByLabel('What should be done?').fill('Do the work.');
  await page.getByLabel('Priority').selectOption('docs');
  await page.getByLabel('Ask me questions').uncheck();
  await press(page, 'Start run');
  await press(page, 'Priority: docs');
  const [, id] = /runs\/([^/]+)/.exec(page.url());
  stack.runIds.push(id);
  await page.getByRole('menuitemradio', { name: 'search' }).click();
  await page.getByRole('button', { name: 'Priority: search' }).waitFor();
  expect((await stack.client.get(id)).priority).toBe('search');
  await executing.reached(4);

  await follow(page, 'Board');
  await sees(region(page, 'Open runs'), '2 ready');
  await press(page, 'Beat now');

  await sees(region(page, 'Latest beat'), `let run ${id.slice(0, 8)} use 6 slots`);
  await sees(region(page, 'Latest beat'), "Slots are idle for 6 of this run's leaves");
  await sees(region(page, 'Open runs'), 'limit 6 lent');
  await sees(page.getByRole('group', { name: 'executor.sonnet' }), '6 of 16');
  await sees(region(page, 'Stalled steps'), /exec step of root\/l0.*has stored nothing/);
  await page.setViewportSize({ width: 360, height: 700 });
  const overflows = (element) => element.scrollWidth > element.clientWidth;
  expect(await page.locator('html').evaluate(overflows)).toBe(false);
  expect(await page.getByRole('main').evaluate(overflows)).toBe(false);
  await press(page, 'Sections');
  await page.getByRole('menuitem', { name: 'Workers' }).click();
  await sees(region(page, 'Each worker'), 'sonnet 6/16');
});

it('says why a held leaf waits, and lifts the hold', async () => {
  await stack.client.board.setPriorities([]);
  const { older, younger } = await colliding(stack);
  const page = await open('/board');
  await follow(region(page, 'Held leaves'), 'root/b');
  await sees(rowOf(page, 'root/b'), `held behind run ${older.id.slice(0, 8)}`);
  expect(page.url()).toContain(younger.id);

  await press(panelOf(page), "Lift the run's holds");

  await reaches(page, 'succeeded');
  await sees(region(await open(`/runs/${younger.id}/timeline`), 'Dispatch'), 'Lifted by operator.');
});

it("takes the answer to a beat's question, from the board", async () => {
  const executing = stack.hold({ step: 'exec' });
  const { id } = await stack.submit({ root: { children: leaves(1) } }, { previews: false });
  await executing.reached();
  await stack.client.board.beat();
  const page = await open('/board');
  await sees(region(page, 'Open runs'), '1 question');
  await region(page, 'Open runs').getByRole('link').click();

  await page.getByRole('radio', { name: 'serve docs' }).check();
  // Only its options are taken.
  expect(await region(page, 'Decision needed').getByRole('textbox').count()).toBe(0);
  await press(page, 'Answer');

  await page.getByRole('button', { name: 'Priority: docs' }).waitFor();
  expect((await stack.client.get(id)).attention).toEqual([]);
});

it('lets a read-only token see the board, and change nothing', async () => {
  const { token } = await stack.client.access.createToken({ name: 'guest', scope: 'read' });
  const page = await open('/board', await new Client(stack.url, token).signInCode());
  await becomes(page, 'search docs');

  for (const name of ['Beat now', 'Add a priority']) {
    expect(await page.getByRole('button', { name }).isDisabled()).toBe(true);
  }
  expect(await page.getByRole('listitem').getByRole('button').count()).toBe(0);
});

it('says why a tier has no attested worker, on its node and among the workers', async () => {
  await stack.kill('executor');
  const { id } = await stack.submit({ root: { children: leaves(1) } }, { previews: false });
  const page = await open(`/runs/${id}/tree?node=root/l0`);
  await sees(panelOf(page), 'No executor is attested for tier "sonnet". None is running.');
  await follow(panelOf(page), 'See the workers');
  await sees(region(page, 'No attested worker'), 'echelon serve --only executor --tiers sonnet');

  const { ANTHROPIC_API_KEY, ...keyless } = stack.env;
  stack.env = keyless;
  await stack.serve('keyless', ['--only', 'executor']);
  stack.env = { ...keyless, ANTHROPIC_API_KEY };
  await sees(page.getByRole('article').filter({ hasText: 'not attested' }), 'ANTHROPIC_API_KEY');
  await sees(page.getByRole('row', { name: /executor/ }), 'unfit');

  await stack.serve('executor');
  await sees(region(page, 'Each worker'), '4 of 5 attested');
  expect(await region(page, 'No attested worker').count()).toBe(0);
  expect((await stack.atRest(id)).status).toBe('succeeded');
});
