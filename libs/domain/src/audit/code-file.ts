import type { ChangedFile } from './files';
import type { Language } from './language';
import { languageOf } from './languages';
import { Source } from './source';

/** A changed file in a known language. A side that does not exist is empty. */
export interface CodeFile {
  path: string;
  language: Language;
  isTest: boolean;
  isDeleted: boolean;
  before: Source;
  after: Source;
}

// Each case and assertion costs a bounded amount, but a megabyte of nothing else would hold a worker up.
const MAX_TEST_PARTS = 30_000;

/** The files whose tests can be followed within the bound, and the rest. */
export function splitByCost(files: CodeFile[]): { within: CodeFile[]; beyond: CodeFile[] } {
  const split: ReturnType<typeof splitByCost> = { within: [], beyond: [] };
  let left = MAX_TEST_PARTS;
  for (const file of files) {
    const { language, isTest, before, after } = file;
    const patterns =
      isTest || language.hasInlineTests ? [language.testCase, language.assertion] : [];
    const cost = patterns
      .flatMap((pattern) => [before.find(pattern), after.find(pattern)])
      .flat().length;
    split[cost <= left ? 'within' : 'beyond'].push(file);
    if (cost <= left) left -= cost;
  }
  return split;
}

export function codeFilesOf(files: ChangedFile[]): CodeFile[] {
  return files.flatMap(({ path, before, after }) => {
    const language = languageOf(path);
    if (!language) return [];
    return {
      path,
      language,
      isTest: language.testFiles.test(path),
      isDeleted: after === null,
      before: new Source(path, before ?? '', language),
      after: new Source(path, after ?? '', language),
    };
  });
}
