import type { CodeFile } from './code-file';
import type { Mention } from './files';
import type { Observation } from './finding';
import type { Language } from './language';
import { languageOf } from './languages';
import { wordsOf } from './multiset';
import { Source } from './source';

interface Removal {
  name: string;
  file: CodeFile;
  isExported: boolean;
}

const MAX_REMOVALS = 100;
const MIN_NAME_CHARS = 3;

/** Imports that the change adds without a use, or whose last use it removes. */
export function findUnusedImports({ path, language, before, after }: CodeFile): Observation[] {
  if (language.reexports?.test(path)) return [];
  const old = unusedImports(before, language);
  return [...unusedImports(after, language)]
    .filter(([name]) => !old.has(name))
    .map(([name, at]) => ({
      rule: 'unused-import',
      path,
      line: after.lineOf(at),
      message: `${name} is imported but not used.`,
    }));
}

function unusedImports(source: Source, language: Language): Map<string, number> {
  const imports = source.find(language.imports);
  // Strings and comments count as uses, since types are named in both.
  const between = [...imports, undefined].map((next, index) =>
    source.text.slice(imports[index - 1]?.end ?? 0, next?.start),
  );
  const used = wordsOf(between.join(' '));
  const unused = new Map<string, number>();
  for (const { name: list, text, start } of imports) {
    if (language.reexports?.test(text)) continue;
    for (const item of list.split(/[,{}()]/)) {
      const name =
        item
          .trim()
          .split(/[\s:]+/)
          .at(-1)
          ?.split('.')[0] ?? '';
      if (/^[\w$]+$/.test(name) && !used.has(name)) unused.set(name, start);
    }
  }
  return unused;
}

/** Top-level names that the change removes, and declares nowhere else. */
export function removalsIn(files: CodeFile[]): Removal[] {
  const declared = new Set(
    files.flatMap(({ after, language }) => after.find(language.definition).map(({ name }) => name)),
  );
  const removals = files.flatMap((file) => {
    const { before, after, language } = file;
    const gone = before
      .find(language.definition)
      .filter(({ name }) => name.length >= MIN_NAME_CHARS && !declared.has(name));
    if (gone.length === 0) return [];
    const rebound = boundIn(after, language);
    return gone
      .filter(({ name }) => !rebound.has(name))
      .map(({ name, text }) => ({ name, file, isExported: language.exported.test(text) }));
  });
  return removals.slice(0, MAX_REMOVALS);
}

/** Names that a file imports, declares in any scope, or assigns to. */
function boundIn(source: Source, language: Language): Set<string> {
  const binding =
    /\b(?:const|let|var|def|fn|func(?: \([^()\n]{1,80}\))?|function|class|type) ([\w$]+)|(?<![\w$.])([\w$]+) +:?= /;
  const matches = [...source.find(language.imports), ...source.find(binding)];
  return wordsOf(matches.map(({ name }) => name).join(' '));
}

export function findReferences(files: CodeFile[], mentions: Mention[]): Observation[] {
  const removals = Map.groupBy(removalsIn(files), ({ name }) => name);
  const found = new Map<string, Observation>();
  const declaredElsewhere = new Set<string>();
  const note = ({ name, file }: Removal, path: string, line: number): void => {
    const key = `${name}\0${path}`;
    const message = `${name} is still used, but was removed from ${file.path}.`;
    if (!found.has(key))
      found.set(key, { rule: 'removed-name', path, line, message, subject: name });
  };

  for (const { path, after } of new Set([...removals.values()].flat().map(({ file }) => file))) {
    for (const { 0: name, index } of after.code.matchAll(/(?<![\w$.]|::)[\w$]+(?![\w$:])/g)) {
      const removal = removals.get(name)?.find(({ file }) => file.path === path);
      if (removal) note(removal, path, after.lineOf(index));
    }
  }
  const namesakes = new Set<string>();
  for (const { path, line, text } of mentions) {
    const language = languageOf(path);
    if (!language) continue;
    const source = new Source(path, text, language);
    for (const { name } of source.find(language.definition)) declaredElsewhere.add(name);
    for (const removal of [...wordsOf(source.code)].flatMap((word) => removals.get(word) ?? [])) {
      const { name, file, isExported } = removal;
      const isReachable = isExported && file.language === language && file.path !== path;
      if (!isReachable) continue;
      const isNamed = namesModule(removal, source);
      if (!isNamed && boundIn(source, language).has(name)) namesakes.add(`${name}\0${path}`);
      else if (isNamed || isDistinct(name, source)) note(removal, path, line);
    }
  }
  for (const key of namesakes) found.delete(key);
  return [...found.values()].filter(({ subject = '' }) => !declaredElsewhere.has(subject));
}

/** By its file or its folder, as an import or a qualified name would. */
function namesModule({ name, file }: Removal, line: Source): boolean {
  const words = wordsOf(line.plain);
  const modules = file.path
    .replace(/\.\w+$/, '')
    .split('/')
    .slice(-2);
  return modules.some(
    (module) => module !== name && [...wordsOf(module)].every((word) => words.has(word)),
  );
}

/** A property could be anyone's, and so could a single word such as `parse`, unless it is called. */
function isDistinct(name: string, line: Source): boolean {
  const isCompound = /[a-z][A-Z]|[^_]_[^_]/.test(name);
  return line
    .find(/(?<![\w$.]|::|def |fn |\) )([\w$]+)(?![\w$]|\??: )\(?/)
    .some((use) => use.name === name && (isCompound || use.text.endsWith('(')));
}
