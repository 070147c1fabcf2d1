import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { KEEP_LOOKUPS } from './proxy-patches';

it('asks the resolver once for a burst of connections, and again after a failure', async () => {
  const script = `
    let asked = 0;
    const { lookup: real } = dns;
    dns.lookup = (name, options, callback) =>
      ++asked === 1 ? setImmediate(callback, new Error('lost')) : real(name, options, callback);
    ${KEEP_LOOKUPS}
    const { lookup: imported } = await import('node:dns');
    const find = () => new Promise((resolve) =>
      imported('localhost', { all: true, family: 4 }, (error, all) => resolve(error?.message ?? all[0].address)));
    const answers = [await find(), ...(await Promise.all([find(), find()])), await find()];
    console.log(JSON.stringify({ asked, answers }));`;

  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script]);

  expect(JSON.parse(stdout)).toEqual({
    asked: 2,
    answers: ['lost', '127.0.0.1', '127.0.0.1', '127.0.0.1'],
  });
});
