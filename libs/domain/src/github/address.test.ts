import { expect, it } from '@jest/globals';
import { issueAt, repositoryAt, siteOf } from './address';

const SITE = 'https://github.com';

it.each([
  ['https://api.github.com', SITE],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://api.example.com:8443/api/v3', 'https://api.example.com:8443'],
])('finds the site of %s', (apiUrl, site) => expect(siteOf(apiUrl)).toBe(site));

it.each([
  'https://github.com/acme/my.app',
  'https://me:secret@GitHub.com/acme/my.app.git/',
  'git@github.com:acme/my.app.git',
  'github.com:/acme/my.app',
  'ssh://git@ssh.github.com:443/acme/my.app.git',
])('knows the remote %s', (address) => {
  expect(repositoryAt(address, SITE)).toEqual({ owner: 'acme', repo: 'my.app' });
});

it.each([
  'https://github.com.example.com/acme/app',
  'https://github.com@example.com/acme/app',
  'http://github.com/acme/app',
  'git@example.com:acme/app.git',
  'git@github.com:acme/...git',
  'https://github.com/acme/app/tree/main',
  '/home/me/github.com/acme/app',
  'a new repository',
])('does not take %s for a repository there', (address) => {
  expect(repositoryAt(address, SITE)).toBeNull();
});

it.each([
  [`${SITE}/acme/app/issues/12/?x=1#issuecomment-3`, { owner: 'acme', repo: 'app', number: 12 }],
  [`${SITE}/acme/app/pull/12`, null],
  [`${SITE}:8443/acme/app/issues/12`, null],
  ['12', null],
])('reads the issue in %s', (address, issue) => expect(issueAt(address, SITE)).toEqual(issue));
