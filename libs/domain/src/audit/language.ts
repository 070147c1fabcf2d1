import type { Rule } from './finding';
import type { Syntax } from './source';

export interface Marker {
  rule: Rule;
  /** `tests` is any test code; `old-tests` only the cases that existed before the change. */
  within?: 'tests' | 'old-tests';
  /** Matched from a start in code, never in a string or comment. */
  code?: RegExp;
  /** Matched against each whole comment. */
  comment?: RegExp;
  /** For code that is ordinary by itself: it counts only where a match with the same name is gone. */
  replaces?: RegExp;
}

/** All that the audit knows of a language. Every pattern must take linear time. */
export interface Language extends Syntax {
  files: RegExp;
  /** Files of tests and of their helpers. */
  testFiles: RegExp;
  /** Those that a runner picks up by their name. */
  collectedFiles: RegExp;
  /** Whether tests also stand in ordinary source files. */
  hasInlineTests?: boolean;
  /** The head of a case, with its name as a group. */
  testCase: RegExp;
  /** A case ends with the last bracket that its head opens, or with its indented block. */
  body: 'bracket' | 'indent';
  /** The start of a line that belongs to the case below it. */
  decorator?: RegExp;
  /** Ends with the bracket that opens a table of cases. */
  table?: RegExp;
  /** Opens a scope in which a case replaces an earlier one of the same name. */
  namespace?: RegExp;
  /** The head of a branch or a function, whose body may never run. It ends as a case does. */
  guard: RegExp;
  assertion: RegExp;
  /** Matched against a whole assertion that almost any value passes. */
  looseAssertion: RegExp;
  /** Matched against one that checks only a part of a value, or a bound. */
  partialAssertion: RegExp;
  markers: Marker[];
  /** A top-level declaration, with its name as a group. */
  definition: RegExp;
  /** Matched against a declaration that other files can use. */
  exported: RegExp;
  /** An import, with the list of what it binds as a group. */
  imports?: RegExp;
  /** Matched against the path, and against an import, that may bind names for others to use. */
  reexports?: RegExp;
}

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

export function inOrder(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => `(?:${source})`).join(''));
}

export const ARGUMENTS = /\((?:[^()]|\([^()]{0,200}\)){0,300}\)/;

/** The body of an error handler that at most logs, and then goes on or returns an empty value. */
export const SHRUG = inOrder(
  /\s*/,
  anyOf(
    inOrder(
      /(?:\w{1,20}(?:\.|::))?(?:(?:console|_?s?log(?:ger|ging)?|LOG(?:GER)?)\.(?!Fatal|Panic)\w+|e?print(?:ln!)?|Print(?:f|ln)|(?:warn|error|debug)!)/,
      ARGUMENTS,
      /;?\s*/,
    ),
    /(?:)/,
  ),
  /(?:(?:continue|return(?: (?:null|undefined|None|nil|0|\[\]|\{\}|''|""))?);?\s*)?/,
);

export const SLASH_COMMENT = /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)/;
export const DOUBLE_QUOTED = /"(?:[^"\\\n]|\\[^])*"?/;
export const SINGLE_QUOTED = /'(?:[^'\\\n]|\\[^])*'?/;
