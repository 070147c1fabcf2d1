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
