import { clip } from '../text';
import { CONFIG_FILES, type Setting } from './config-files';
import type { ChangedFile } from './files';
import type { Observation } from './finding';
import { pairUp } from './multiset';
import { matchOf, Source } from './source';

interface Value {
  name: string;
  text: string;
  words: string[];
  line: number;
}

interface Reading {
  path: string;
  setting: Setting;
  old: Value[];
  now: Value[];
}

const MAX_VALUES = 200;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml)$/;
const HARMLESS_FLAG =
  /^(-v+|-q|-x|-ra|-race|-cover(profile=.*)?|--(verbose|quiet|silent|colou?r.*|cov|coverage|cov-report.*|reporter.*|locked|frozen|workspace|all|all-features|all-targets|no-fail-fast))$/;

/** Changes to how tests and checkers are run. */
export function findConfigChanges(files: ChangedFile[]): Observation[] {
  const read = outsideNewPackages(files).flatMap(settingsOf);
  const keyOf = ({ name, words }: Value): string => [name, ...words].join(' ');
  const { lost, gained } = pairUp(
    read.flatMap(({ old }) => old),
    read.flatMap(({ now }) => now),
    [keyOf],
  );
  const changed = new Set([...lost, ...gained]);
  return read.flatMap(({ path, setting, old, now }) => {
    const [before, after] = [
      Map.groupBy(old, ({ name }) => name),
      Map.groupBy(now, ({ name }) => name),
    ];
    return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
      const [was, is] = [before.get(name) ?? [], after.get(name) ?? []];
      const [gone, added] = [
        was.filter((value) => changed.has(value)),
        is.filter((value) => changed.has(value)),
      ];
      if (!weakens(setting, { was, is, gone, added })) return [];
      const say = (values: Value[]): string =>
        values.map(({ text }) => text).join(' | ') || 'nothing';
      return {
        rule:
          setting.rule ?? (setting.role === 'command' ? 'changed-test-command' : 'narrowed-runner'),
        path,
        line: added[0]?.line ?? null,
        message: `${name} changed from ${clip(say(gone), 120)} to ${say(added)}`,
      };
    });
  });
}

/** The first config of a package narrows nothing. */
function outsideNewPackages(files: ChangedFile[]): ChangedFile[] {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
  const isNew = (folder: string): boolean =>
    files.every(({ path, before }) => before === null || !path.startsWith(folder));
  const manifests = files.filter(({ path, before }) => before === null && MANIFEST.test(path));
  const folders = new Set(
    manifests
      .slice(0, MAX_VALUES)
      .map(({ path }) => folderOf(path))
      .filter(isNew),
  );
  return files.filter(({ path }) => !folders.has(folderOf(path)));
}

function settingsOf({ path, before, after }: ChangedFile): Reading[] {
  return CONFIG_FILES.filter(({ files }) => files.test(path)).flatMap(({ syntax, settings }) => {
    const old = new Source(path, before ?? '', syntax);
    const now = new Source(path, after ?? '', syntax);
    return settings.map((setting) => ({
      path,
      setting,
      old: valuesOf(old, setting),
      now: valuesOf(now, setting),
    }));
  });
}

function weakens(
  { role }: Setting,
  values: Record<'was' | 'is' | 'gone' | 'added', Value[]>,
): boolean {
  const { was, is, gone, added } = values;
  const exceeds = (some: Value[], others: Value[]): boolean => {
    const known = new Set(others.flatMap(({ words }) => words));
    return some.some(({ words }) => words.some((word) => !known.has(word)));
  };
  switch (role) {
    case 'command':
      return gone.some((old) => !is.slice(0, MAX_VALUES).some((now) => stillRuns(old, now)));
    case 'selects':
      if (is.length === 0) return false;
      if (added.length > gone.length) return true;
      return exceeds(gone, is) || exceeds(added.map(negations), was);
    case 'excludes':
      return added.length > gone.length || exceeds(added, was);
    case 'needed':
      return gone.length > added.length;
  }
}

function negations(value: Value): Value {
  return { ...value, words: value.words.filter((word) => word.startsWith('!')) };
}

/** Whether the old command stands whole in the new one, with at most `&&` on either side. */
function stillRuns(old: Value, now: Value): boolean {
  const [was, is] = [old, now].map(({ words }) =>
    words.filter((word) => !HARMLESS_FLAG.test(word)).join(' '),
  );
  return (
    is === was || (`&& ${is} &&`.includes(`&& ${was} &&`) && !/\|\||;|\bexit\b|#/.test(is ?? ''))
  );
}

function valuesOf(source: Source, { key }: Setting): Value[] {
  const matches = [...source.plain.matchAll(new RegExp(key, 'gm'))].map(matchOf);
  return matches.map(({ name, end: start }, nth) => {
    const limit = matches[nth + 1]?.start ?? source.text.length;
    const text = source.plain.slice(start, valueEnd(source, start, limit)).trim();
    const words = text.split(/[\s"'`,[\]{}]+/).filter(Boolean);
    return { name, text, words, line: source.lineOf(start) };
  });
}

/** A value is one string, one pair of brackets, or else the rest of its indented block. */
function valueEnd(source: Source, start: number, limit: number): number {
  const head = /\s*(?:("+)(?=\s*[,}\]])|[[{])/y;
  head.lastIndex = start;
  const found = head.exec(source.code);
  if (!found) return source.blockEnd(start, limit);
  return Math.min(limit, found[1] ? head.lastIndex : source.partner(head.lastIndex - 1) + 1);
}
