import { CONFIG_FILES } from './config-files';
import { languageOf } from './languages';

/** A rename is one deleted file and one added. */
export interface ChangedFile {
  path: string;
  /** Null on the side where the file does not exist. */
  before: string | null;
  after: string | null;
}

/** A line of the changed tree. */
export interface Mention {
  path: string;
  line: number;
  text: string;
}

const NOT_OWN_CODE =
  /(^|\/)(node_modules|vendor|third_party|testdata|__fixtures__|(tests?|__tests__|spec|e2e)\/([^/]+\/)?fixtures?)\/|\.min\.js$/;

/** What the audit reads a file for. `tests` covers runner config too; null means that it does not. */
export function auditedAs(path: string): 'tests' | 'source' | null {
  if (NOT_OWN_CODE.test(path)) return null;
  if (CONFIG_FILES.some(({ files }) => files.test(path))) return 'tests';
  const language = languageOf(path);
  if (!language) return null;
  return language.testFiles.test(path) ? 'tests' : 'source';
}
