import { expect, it } from '@jest/globals';
import { parseSource } from '../source';
import { submoduleSource } from './submodule-source';

const resolve = (url: string, from: string) =>
  submoduleSource(url, { address: parseSource(from), mayNameLocalPaths: from.startsWith('/') });

it.each([
  ['../lib.git', 'https://a.test/org/app.git', 'https://a.test/org/lib.git'],
  ['../../other/lib', 'https://a.test/org/app/', 'https://a.test/other/lib'],
  ['./lib', 'ssh://git@a.test:22/app', 'ssh://git@a.test:22/app/lib'],
  ['../lib.git', 'git@a.test:org/app.git', 'git@a.test:org/lib.git'],
  ['../lib.git', 'git@a.test:app.git', 'git@a.test:lib.git'],
  ['../lib', 'git@[::1]:/srv/app', 'git@[::1]:/srv/lib'],
  ['file:///code/my%20lib', '/code/app', '/code/my lib'],
  ['../lib', '/code/app', '/code/lib'],
  ['git@b.test:lib', 'https://a.test/app', 'git@b.test:lib'],
])('reads %s in %s as %s', (url, from, expected) => {
  expect(resolve(url, from)).toEqual(parseSource(expected));
});

it.each([
  ['/code/private', /Only a local repository/],
  ['file:///code/private', /Only a local repository/],
  ['http://a.test/lib', /nor an https or ssh URL/],
  ['git://a.test/lib', /nor an https or ssh URL/],
  ['../../b.test/lib', /leads out of/],
  ['ext::true', /nor an https or ssh URL/],
  ['--upload-pack=true', /nor an https or ssh URL/],
])('refuses %s in a remote repository', (url, reason) => {
  expect(() => resolve(url, 'https://a.test/app')).toThrow(reason);
});

it("lends the repository's login to its own server only", () => {
  const from = 'https://ada:made-up@a.test/app';
  expect(resolve('../lib', from)).toHaveProperty('login.password', 'made-up');
  expect(resolve('https://b.test/lib', from)).not.toHaveProperty('login');
  expect(resolve('https://a.test:444/lib', from)).not.toHaveProperty('login');
});
