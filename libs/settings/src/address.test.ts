import { expect, it } from '@jest/globals';
import { hostFrom, isLoopback, localUrl, publicUrlFrom } from './address';

it.each([
  [undefined, true, 'http://127.0.0.1:1'],
  ['localhost', true, 'http://localhost:1'],
  ['[::1]', true, 'http://[::1]:1'],
  ['0.0.0.0', false, 'http://127.0.0.1:1'],
  ['::', false, 'http://[::1]:1'],
  ['127.0.0.1.example.com', false, 'http://127.0.0.1.example.com:1'],
])('takes the host %s', (given, isHere, url) => {
  const host = hostFrom(given);

  expect([isLoopback(host), localUrl(host, 1)]).toEqual([isHere, url]);
});

it.each(['http://0.0.0.0', '0.0.0.0:80', 'a b'])('refuses the host %s', (host) => {
  expect(() => hostFrom(host)).toThrow('--host');
});

it('keeps the origin of a public URL', () => {
  expect(publicUrlFrom(' https://Echelon.example.com:443/\n')).toBe('https://echelon.example.com');
});

it.each(['a.test', 'ftp://a.test', 'https://a.test/x', 'https://me:hidden@a.test', 'https://a;b'])(
  'refuses the public URL %s',
  (url) => {
    expect(() => publicUrlFrom(url)).toThrow('--public-url');
    expect(() => publicUrlFrom(url)).not.toThrow('hidden');
  },
);
