import { clip, listSome, unique } from '../text';

export interface AuditFinding {
  /** The same for the same finding in every attempt, wherever its line has moved. */
  id: string;
  kind: 'weakened-test' | 'suppression' | 'leftover';
  rule: Rule;
  path: string;
  /** In the new file. Null for what is no longer there. */
  line: number | null;
  message: string;
}

export const RULES = {
  'deleted-test-file': 'weakened-test',
  'removed-test': 'weakened-test',
  'removed-assertion': 'weakened-test',
  'removed-table-row': 'weakened-test',
  'loosened-assertion': 'weakened-test',
  'moved-bound': 'weakened-test',
  'guarded-assertion': 'weakened-test',
  'vacuous-assertion': 'weakened-test',
  'skipped-test': 'weakened-test',
  'focused-test': 'weakened-test',
  'early-return': 'weakened-test',
  'bypassed-test': 'weakened-test',
  'changed-test-command': 'weakened-test',
  'narrowed-runner': 'weakened-test',
  'unread-test': 'weakened-test',
  'more-blocking': 'weakened-test',
  'type-ignore': 'suppression',
  'lint-ignore': 'suppression',
  'coverage-ignore': 'suppression',
  'swallowed-error': 'suppression',
  'relaxed-checker': 'suppression',
  'unused-import': 'leftover',
  'removed-name': 'leftover',
  stub: 'leftover',
  'unread-source': 'leftover',
  'more-leftovers': 'leftover',
} as const satisfies Record<string, AuditFinding['kind']>;

export type Rule = keyof typeof RULES;

export interface Observation extends Omit<AuditFinding, 'id' | 'kind'> {
  /** What the id is made from, where the message leaves out something that a waiver depends on. */
  subject?: string;
}

const MAX_BLOCKING = 40;
const MAX_LEFTOVERS = 20;
const MAX_MESSAGE_CHARS = 300;

export function isBlocking({ kind }: Pick<AuditFinding, 'kind'>): boolean {
  return kind !== 'leftover';
}

export function describeFinding({ path, line, message }: AuditFinding): string {
  return `${path}${line === null ? '' : `:${line}`}: ${message}`;
}

/** Names and bounds the findings, blocking ones first. */
export function report(observations: Observation[]): AuditFinding[] {
  const repeats = new Map<string, number>();
  const findings = observations.map((observation) => {
    const { rule, path, message, subject = message } = observation;
    const id = digest(`${rule}\0${path}\0${subject}`);
    const nth = (repeats.get(id) ?? 0) + 1;
    repeats.set(id, nth);
    return findingOf(nth === 1 ? id : `${id}-${nth}`, observation);
  });
  const leftovers = findings.filter((finding) => !isBlocking(finding));
  return [
    ...fold(findings.filter(isBlocking), MAX_BLOCKING, 'more-blocking'),
    ...fold(leftovers, MAX_LEFTOVERS, 'more-leftovers'),
  ];
}

/** The overflow's id covers all that it stands for, so its waiver holds for nothing else. */
function fold(findings: AuditFinding[], most: number, rule: Rule): AuditFinding[] {
  const rest = findings.slice(most - 1);
  const [first] = rest;
  if (!first || findings.length <= most) return findings;
  const some = (key: 'rule' | 'path'): string =>
    listSome(unique(rest.map((finding) => finding[key])), 4);
  const message = `${rest.length} more findings (${some('rule')}) in ${some('path')}`;
  const id = digest(rest.map((finding) => finding.id).join());
  return [
    ...findings.slice(0, most - 1),
    findingOf(id, { rule, path: first.path, line: null, message }),
  ];
}

function findingOf(id: string, { rule, path, line, message }: Observation): AuditFinding {
  const text = clip(message.replace(/[\s\p{Cc}]+/gu, ' '), MAX_MESSAGE_CHARS);
  return { id, kind: RULES[rule], rule, path, line, message: text };
}

/** FNV-1a. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
