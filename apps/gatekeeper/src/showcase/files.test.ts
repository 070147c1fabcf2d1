import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { collectSite, readText, writeThrowaway } from './files';

/** A checkout with a page in dist/, beside a folder that is not its own. */
function checkout(script) {
  const dir = tempDir();
  const start = `mkdir -p outside checkout/dist; echo secret > outside/index.html
    cd checkout; echo private > notes; echo page > dist/index.html`;
  execFileSync('bash', ['-ec', `${start}\n${script}`], { cwd: dir });
  return join(dir, 'checkout');
}

it('follows links within the folder, and leaves out all that is not a file inside it', async () => {
  const dir = checkout(`cd dist; mkdir js .git; touch js/a.js .git/HEAD; mkfifo pipe
    ln -s js lib; ln -s .. js/loop; ln -s ../notes up; ln -s ../../outside far; ln -s gone broken`);

  const { files, leftOut } = await collectSite(dir, 'dist');

  expect(files.map(({ path }) => path)).toEqual(['index.html', 'js/a.js', 'lib/a.js']);
  expect(leftOut).toEqual(['broken', 'far', 'js/loop', 'lib/loop', 'pipe', 'up']);
});

it.each([
  ['rm -r dist', /not a folder inside/],
  ['rm -r dist; ln -s ../outside dist', /not a folder inside/],
  ['ln -sf ../../outside/index.html dist/index.html', /has no index.html/],
  ['touch dist/{1..2000}', /over 2000 files/],
  ['truncate -s 20971521 dist/big', /big, over 20 MB/],
  ['truncate -s 20M dist/{a,b,c}', /over 50 MB/],
  [`touch dist/a.js; echo '<script src="/a.js"></script>' > dist/index.html`, /loads \/a.js/],
  [`echo '<link href=a.css rel=stylesheet>' > dist/index.html`, /loads a.css/],
])('refuses the folder after `%s`', async (script, message) => {
  await expect(collectSite(checkout(script), 'dist')).rejects.toThrow(message);
});

it('accepts a page whose addresses are relative, remote or commented out', async () => {
  const page = `<script src="./a%20b.js?v=1"></script><!-- <script src="/old.js"> -->
    <link rel="icon" href="/icon.png"><link rel="stylesheet" href="https://example.com/font.css">`;
  const dir = checkout(`touch 'dist/a b.js'; echo '${page}' > dist/index.html`);

  expect((await collectSite(dir, 'dist')).files).toHaveLength(2);
});

it('reads no document through a link that leads out of the checkout', async () => {
  const dir = checkout('ln -s ../outside/index.html api.yml');

  await expect(readText(dir, 'api.yml', 100)).rejects.toThrow(/not a file inside/);
});

it('writes a throwaway UI in place of a committed link, never through it', async () => {
  const dir = checkout('ln -s ../outside echelon-preview');
  const file = { path: 'js/a.js', content: '' };

  await writeThrowaway(dir, [file]);

  expect(readdirSync(join(dir, '../outside'))).toEqual(['index.html']);
  expect(readdirSync(join(dir, 'echelon-preview/js'))).toEqual(['a.js']);
  await expect(writeThrowaway(dir, [file, file])).rejects.toThrow(/a path of its own/);
});
