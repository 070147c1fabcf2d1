import { expect, it } from '@jest/globals';
import { filesOf } from './files';

const FILES = [
  {
    rule: 'a new binary file with a space in its name',
    text: 'diff --git a/my pic.png b/my pic.png\nnew file mode 100644\nBinary files /dev/null and b/my pic.png differ\n',
    expected: { path: 'my pic.png', oldPath: null, change: 'new' },
  },
  {
    rule: 'a deleted empty file',
    text: 'diff --git a/a/.keep b/a/.keep\ndeleted file mode 100644\nindex e69de29..0000000\n',
    expected: { path: 'a/.keep', oldPath: null, change: 'deleted' },
  },
  {
    rule: 'a rename',
    text: 'diff --git a/old name b/new\nsimilarity index 100%\nrename from old name\nrename to new\n',
    expected: { path: 'new', oldPath: 'old name', change: null },
  },
  {
    rule: 'a file that holds a patch',
    text: 'diff --git a/a b.js b/a b.js\n--- a/a b.js\t\n+++ b/a b.js\t\n@@ -1 +1 @@\n-new file x\n+diff --git a/x b/x\n',
    expected: { path: 'a b.js', oldPath: null, change: null },
  },
];

it.each(FILES)('reads $rule', ({ text, expected }) => {
  expect(filesOf(text)).toEqual([{ ...expected, text }]);
});

it('gives each file its own part of the patch', () => {
  const texts = FILES.map(({ text }) => text);

  expect(filesOf(texts.join('')).map(({ text }) => text)).toEqual(texts);
  expect(filesOf('')).toEqual([]);
});
