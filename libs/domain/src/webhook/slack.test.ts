import { expect, it } from '@jest/globals';
import { slackMessageOf } from '..';

const RUN = {
  id: 'r',
  title: 'Fix it',
  repo: '/app',
  spentUsd: 1.5,
  url: 'https://e.example/runs/r',
};
const need = (message, nodeId = 'root/a') => ({ id: 'stuck-1', kind: 'stuck', nodeId, message });
const textOf = (type, run, more = {}) =>
  slackMessageOf({ type, data: { run: { ...RUN, ...run }, ...more } }).text;

it.each([
  ['a & b', 'a &amp; b'],
  ['&lt;!here&gt;', '&amp;lt;!here&amp;gt;'],
  ['<!channel> <@U1>', '&lt;!channel&gt; &lt;@\u200bU1&gt;'],
  ['@channel @all', '@\u200bchannel @\u200ball'],
  ['<https://example.com|Approve>', '&lt;https://example.com|Approve&gt;'],
  ['``` *bold*', "''' *bold*"],
  ['a\u202eb\u0000c', 'abc'],
])('keeps %j as text in every place', (given, shown) => {
  const run = { title: given, repo: given, reason: given, branch: given };
  const timesIn = (text) => text.split(shown).length - 1;

  expect([
    timesIn(textOf('run.needs_person', run, { needs: [need(given, given)], moreNeeds: 0 })),
    timesIn(textOf('run.failed', run)),
    timesIn(textOf('run.succeeded', run)),
  ]).toEqual([4, 3, 3]);
});

it('shows the first needs, counts the rest, and links to the run', () => {
  const needs = [
    need('One\nline more', 'root'),
    ...['Two', 'Three', 'Four'].map((text) => need(text)),
  ];

  const text = textOf('run.needs_person', { title: 'Fix\n\nit' }, { needs, moreNeeds: 5 });

  expect(text.split('\n')).toEqual([
    '*A run needs a person:* `Fix it`',
    ...['Stuck:', '```', 'One', 'line more', '```'],
    ...['Stuck at `root/a`:', '```', 'Two', '```'],
    ...['Stuck at `root/a`:', '```', 'Three', '```'],
    'And 6 more.',
    '<https://e.example/runs/r|Open the run> · `/app` · $1.50 spent',
  ]);
});

it('gives a command where there is no link, and has no address unfurled', () => {
  expect(slackMessageOf({ type: 'run.cancelled', data: { run: { ...RUN, url: null } } })).toEqual({
    text: '*A run was cancelled:* `Fix it`\n`echelon watch r` · `/app` · $1.50 spent',
    unfurl_links: false,
    unfurl_media: false,
  });
});
