import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { write } from '../../test/git/world';
import { findToolchains } from './toolchains';

it('points node-gyp at the headers of the Node that commands run, if it has them', async () => {
  const dir = realpathSync(tempDir());
  write(dir, { 'full/bin/node': '', 'full/include/node/node.h': '', 'shims/bin/node': '' });
  mkdirSync(join(dir, 'links'));
  symlinkSync(join(dir, 'full/bin/node'), join(dir, 'links/node'));
  const nodeDir = async (...bins) =>
    (await findToolchains({ PATH: bins.map((bin) => join(dir, bin)).join(':') }, dir)).env
      .npm_config_nodedir;

  expect(await nodeDir('links', 'shims/bin')).toBe(join(dir, 'full'));
  expect(await nodeDir('shims/bin', 'links')).toBeUndefined();
});
