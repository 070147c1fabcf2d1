import { counted, type Diff, type Diffstat, linesOfSome } from '@echelon/domain';
import { oneLine, type Paint, type Style, unpainted } from './text';

const STYLES: [RegExp, Style][] = [
  [/^(diff |\+\+\+ |--- )/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

const MAX_FILES = 20;
const CONTROLS = /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu;

export const CONTROLS_ARE_SPELT =
  'Control characters are spelt out here, as in <U+001B>. For a patch to apply, add --raw.';
export const PATCH_IS_CUT = 'The diff is too long to show whole. Read the rest on the branch.';

export function hasControls({ patch }: Diff): boolean {
  return patch.search(CONTROLS) >= 0;
}

/** Controls are spelt out, not dropped: whoever reviews a change must see that they are in it. */
export function patchText({ patch }: Diff, paint: Paint): string {
  const spell = (control: string): string =>
    `<U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
  const text = patch.replace(CONTROLS, spell).replace(/\n$/, '');
  if (paint === unpainted) return text;
  return text
    .split('\n')
    .map((line) => {
      const style = STYLES.find(([start]) => start.test(line))?.[1];
      return style ? paint(style, line) : line;
    })
    .join('\n');
}

export function diffstat(stat: Diffstat, paint: Paint, most = MAX_FILES): string {
  const files = stat.files.slice(0, most).map((file) => ({ ...file, path: oneLine(file.path) }));
  const width = Math.max(0, ...files.map(({ path }) => path.length));
  const lines = (added: number | null, removed: number | null): string =>
    added === null ? 'binary' : `${paint('green', `+${added}`)} ${paint('red', `-${removed}`)}`;

  const rows = files.map(
    (file) => `${file.path.padEnd(width)}  ${lines(file.added, file.removed)}`,
  );
  const total = `${counted(stat.fileCount, 'file')} changed, ${lines(stat.added, stat.removed)}`;
  return [...linesOfSome(rows, most, stat.fileCount), total].map((row) => `  ${row}`).join('\n');
}
