import { codeFilesOf, splitByCost } from './code-file';
import { findConfigChanges } from './config';
import { auditedAs, type ChangedFile, type Mention } from './files';
import { type AuditFinding, type Observation, report } from './finding';
import { languageOf } from './languages';
import { findReferences, findUnusedImports, removalsIn } from './leftovers';
import { findLosses } from './losses';
import { findMarkers } from './markers';
import { traceTests } from './trace';

export interface AuditInput {
  files: ChangedFile[];
  /** Changed files that were too large to read. `version` is anything that differs with the content. */
  unread?: { path: string; version: string }[];
  /** The lines of the changed tree that hold any of `removedNames(files)`. */
  mentions?: Mention[];
}

/** What a change does to tests and checkers, and what it leaves lying about. */
export function audit({ files, unread = [], mentions = [] }: AuditInput): AuditFinding[] {
  const audited = files.filter(({ path }) => auditedAs(path));
  const { within: code, beyond } = splitByCost(codeFilesOf(audited));
  const tests = traceTests(code);
  return report([
    ...findConfigChanges(audited),
    ...unread.filter(({ path }) => auditedAs(path)).map(unreadFile),
    ...beyond.map(({ path, after }) => unreadFile({ path, version: after.text })),
    ...findLosses(code, tests),
    ...findMarkers(code, tests),
    ...findReferences(
      code,
      mentions.filter(({ path }) => auditedAs(path)),
    ),
    ...code.flatMap(findUnusedImports),
  ]);
}

/** The names that other files may still use, and that a change takes away. */
export function removedNames(files: ChangedFile[]): string[] {
  const code = codeFilesOf(files.filter(({ path }) => auditedAs(path)));
  return [...new Set(removalsIn(code).flatMap(({ name, isExported }) => (isExported ? name : [])))];
}

function unreadFile({ path, version }: { path: string; version: string }): Observation {
  const mayHoldTests = auditedAs(path) === 'tests' || languageOf(path)?.hasInlineTests;
  return {
    rule: mayHoldTests ? 'unread-test' : 'unread-source',
    path,
    line: null,
    message: 'The file, or the change as a whole, is too large to audit. Read what changed in it.',
    subject: version,
  };
}
