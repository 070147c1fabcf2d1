import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import gfm from 'remark-gfm';
import { code, inertTitle, prose, withoutClosing } from './inert';

const PIECES = [
  ...'`\\*_[]()<>&~|$#!-+=:. \n\r1a',
  ...['```', '@team', '#12', 'GH-3', 'Fixes ', 'https://a.test/b/c/issues/4', 'www.a.test'],
  ...['<!--', '-->', '<img src=x>', '&#64;me', '&commat;me', '![a](b)', '[ ] ', '---', '[^1]'],
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1 }).map((all) => all.join(''));
const html = (children) =>
  renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [gfm], children }));

it.each([prose, code])('renders any text as one item, with nothing live outside code', (inert) => {
  fc.assert(
    fc.property(text, (said) => {
      const line = inert(said, 1000);
      const outside = html(`- ${line}\n- end`).replace(/<code>[^<]*<\/code>/g, ' ');
      expect(outside).toMatch(/^<ul>\n<li>[^<@]*<\/li>\n<li>end<\/li>\n<\/ul>$/);
      expect(outside).not.toMatch(/#\d|GH-\d|:\/\/|www\./);
      expect(line).not.toMatch(/\bFixes:? *(#\d|GH-\d|https:\S*issues)/);
    }),
    { numRuns: 500 },
  );
});

it('leaves plain words and code readable', () => {
  expect(prose('Call `a<b>()`, then ask @me about 1.5 (or 2).', 100)).toBe(
    'Call `a<b>()`, then ask `@me` about 1.5 (or 2).',
  );
});

it.each([
  ['Fixes #1, closed: a/b#2', 'Fixes issue #1, closed issue a/b#2'],
  ['RESOLVE\nhttps://a.test/b/c/issues/3', 'RESOLVE issue https://a.test/b/c/issues/3'],
  ['Fix the #include; see #4', 'Fix the #include; see #4'],
])('closes nothing with %j', (said, safe) => expect(withoutClosing(said)).toBe(safe));

it('names nobody in a title', () => {
  expect(inertTitle('Fix #1\nfor @me', 100)).toBe('Fix issue #\u20601 for @\u2060me');
});
