// Stations, questions and the self-audit, as a person meets them in the dashboard and at a shell.
import { expect, it } from '@jest/globals';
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
import { person } from './support/person';
import { leaf, TOKEN, useStack } from './support/stack';

const stack = useStack();
const open = useDashboard(stack);
const { echelon: shell } = person();

const asking = (key, ask, more = {}) =>
  leaf(key, { attempts: [{ asks: [ask], write: { [`${key}.txt`]: `${key}\n` } }], ...more });
const SCRIPT = {
  options: { previews: false, poll: false },
  root: {
    stream: { needs: 'one-owner' },
    children: [
      asking('a', {
        question: 'Which colour?',
        options: ['Blue.', 'Red.'],
        assessment: { confidence: 1 },
      }),
      asking(
        'b',
        {
          question: 'Drop the <b>old</b> table?',
          options: ['Keep it.', 'Drop it.'],
          assessment: { isReversible: false },
        },
        { dependsOn: ['a'] },
      ),
    ],
  },
};

it('in the dashboard: answers an escalation, reads the scores, grades and overturns', async () => {
  const { id } = await stack.run(SCRIPT);
  const page = await open(`/runs/${id}`);
  const card = region(panelOf(page), 'Decision needed');
  await sees(card, 'It is not reversible.');
  await sees(rowOf(page, 'root/a'), 'station');
  await openTab(page, 'transcript');
  await sees(panelOf(page).getByRole('group', { name: 'Conversations' }), 'station');
  await card.getByRole('radio', { name: 'Drop it.' }).check();
  await press(card, 'Answer');
  await reaches(page, 'succeeded');
  await rowOf(page, 'root').click();
  await openTab(page, 'overview');
  await sees(region(page, 'One station takes its leaves'), 'It needs one long-lived owner.');

  await follow(page, 'Self-audit');
  await sees(region(page, 'Interference'), '1 of 1 automatic answers held.');
  await sees(region(page, 'Recommendations'), '0 of 1 recommendations held.');
  await press(page.getByRole('article', { name: /table/ }), 'It was right');
  await sees(region(page, 'Recommendations'), '1 of 1 recommendations held.');

  const answer = page.getByRole('article', { name: 'Which colour?' });
  await press(answer, 'Overturn…');
  await answer.getByLabel('Your answer').fill('Green.');
  await press(answer, 'Overturn');
  await sees(page, '88%');
  expect((await stack.client.versions(id, 'root/a')).at(-1)).toMatchObject({
    version: 2,
    questions: [{ answer: 'Green.', by: 'person' }],
  });
});

it('at a shell: the same', async () => {
  const echelon = async (...args) =>
    (await shell(args, { ECHELON_URL: stack.url, ECHELON_TOKEN: TOKEN })).all;
  const { id, calls } = await stack.run(SCRIPT);

  expect(await echelon('watch', id)).toMatch(
    /root\/b asks: Drop the.*not reversible[^]*Recommended: Keep it\./,
  );
  expect(await echelon('answer', id, '--recommended')).toContain(
    `${calls[0].id}: Which colour? Blue.`,
  );
  expect(await echelon('show', id, 'root')).toMatch(/Executed by a station\s+It needs one/);
  expect(await echelon('timeline', id, '--workers')).toMatch(/root\/b .*: warm on its station/);
  expect(await echelon('self-audit', id, '--kind', 'answer')).toMatch(
    /root\/a {2}validated\s+Which colour/,
  );
  expect(await echelon('grade', id, calls[1].id, 'contradicted')).toMatch(
    /Recommendations .* 1 contradicted/,
  );
  expect(await echelon('overturn', id, calls[1].id, 'No.')).toContain('not an automatic answer');
  expect(await echelon('overturn', id, calls[0].id, 'Red.')).toContain('Succeeded');
  expect(JSON.parse(await echelon('self-audit', id, '--json'))).toMatchObject({
    interference: { score: 0 },
    calls: [{ hindsight: { grade: 'contradicted' } }, { byPerson: { grade: 'contradicted' } }],
  });
});
