// A pull request's body: what was asked, what code saw pass, and what to doubt.
import { formatUsd, type Nanos, toUsd } from '../money';
import { gatesOf } from '../run/gates';
import type { Node } from '../run/node';
import { skippedNodes } from '../run/skips';
import { nodeOf, ROOT, type Run } from '../run/state';
import { subtreeOf } from '../run/tree';
import { isStanding } from '../self-audit/call';
import { omissionsOf } from '../showcase/evidence';
import { caveatsOf } from '../view/caveats';
import { code, prose } from './inert';

/** GitHub takes 65,536 characters. The rest is for what people add. */
export const MAX_EVIDENCE_BYTES = 60_000;
const MAX_ITEM = 1500;
const MAX_NAME = 200;
/** For a section's heading, and its line on what was left out. */
const FRAME_BYTES = 150;

const [START, END] = ['<!-- echelon:evidence -->', '<!-- /echelon:evidence -->'];
const BLOCK = new RegExp(`^${START}$[^]*?^${END}$`, 'm');

interface Section {
  heading: string;
  items: string[];
  /** Said if there are none. Without it, an empty section is left out. */
  none?: string;
}

export function evidenceOf(run: Run, spentNanos: Nanos): string {
  const root = nodeOf(run, ROOT);
  const opening = [START, issueLine(run), prose(root.plan?.summary ?? '', MAX_ITEM)];
  const closing = [`## Cost\n\n${costOf(run, spentNanos)}`, END];
  const room = MAX_EVIDENCE_BYTES - bytesOf([...opening, ...closing]);
  return [...opening, ...fitted(sectionsOf(run), room), ...closing].filter(Boolean).join('\n\n');
}

/** Replaces the earlier evidence, and keeps all that people wrote around it or in its place. */
export function withEvidence(body: string, evidence: string): string {
  return body.replace(BLOCK, () => evidence);
}

function sectionsOf(run: Run): Section[] {
  const say = (text: string): string => prose(text, MAX_ITEM);
  const done = subtreeOf(run, nodeOf(run, ROOT)).filter(({ phase }) => phase === 'done');
  const undone = omissionsOf(run).map(({ what, why }) => `${what}. ${why}`);
  const decided = [...run.calls.values()].filter(isStanding);
  return [
    { heading: 'Acceptance criteria', items: (run.goal?.criteria ?? []).map(say) },
    { heading: 'Not done', items: undone.map(say), none: 'Nothing was skipped.' },
    { heading: 'Waivers and caveats', items: caveatsOf(run).map(say), none: 'None.' },
    {
      heading: 'Checks that passed',
      items: done.flatMap((node) => checksOf(run, node)),
      none: 'No check was run.',
    },
    {
      heading: 'Reviews',
      items: done.flatMap((node) => reviewsOf(run, node)),
      none: 'No review was made.',
    },
    {
      heading: 'Assumed, or decided without a person',
      items: [
        ...(run.goal?.assumptions ?? []),
        ...decided.map(({ question, said }) => `${question} ${said}`),
      ].map(say),
    },
  ];
}

function checksOf(run: Run, node: Node): string[] {
  const commands = node.passed.check ? gatesOf(run, node).checks : [];
  return commands.map((command) => `${nameOf(node)}: ${code(command, MAX_ITEM)}`);
}

function reviewsOf(run: Run, node: Node): string[] {
  const { reviewTier, reviewers } = gatesOf(run, node);
  const verdicts = node.passed.review ? Object.entries(node.verdicts) : [];
  const reviews = verdicts.map(([index, { review }]) => {
    const concern = reviewers[Number(index) - 1];
    const how = review.verdict === 'trivial' ? 'fixed and approved' : 'approved';
    const scope = concern ? `, for ${prose(concern, MAX_NAME)}` : '';
    const who = `a model (${prose(reviewTier ?? '', MAX_NAME)})${scope}`;
    return `${how} by ${who}. ${prose(review.feedback, 500)}`;
  });
  const { approval } = node.passed;
  if (approval) reviews.push(`approved by a person. ${prose(approval.note ?? '', 500)}`.trim());
  return reviews.map((text) => `${nameOf(node)}: ${text}`);
}

function nameOf({ id, title }: Node): string {
  return id === ROOT ? 'The whole branch' : prose(title, MAX_NAME);
}

/** Only the issue that the person named, and only if all that was planned for it is there. */
function issueLine(run: Run): string {
  const { issue, pullRequest } = run;
  if (!issue) return '';
  const isHere = issue.startsWith(`${pullRequest?.repository}/issues/`);
  const closes = isHere && skippedNodes(run).length === 0;
  return closes ? `Closes #${issue.split('/').at(-1)}.` : `For ${issue}`;
}

function costOf({ id, budget, activeMs, delivery }: Run, spentNanos: Nanos): string {
  const limit = budget.usd === null ? '' : ` of a budget of ${formatUsd(budget.usd)}`;
  const spent = `${formatUsd(toUsd(spentNanos))}${limit}`.replaceAll('$', '\\$');
  return (
    `${spent}, in ${Math.ceil(activeMs / 60_000)} min. Models wrote this change, in Echelon's run ` +
    `${code(id, MAX_NAME)}. This evidence is for commit ${delivery?.commit}.`
  );
}

/** Small sections are whole, and the large ones share what they leave. */
function fitted(sections: Section[], bytes: number): string[] {
  const smallestFirst = sections.toSorted((a, b) => bytesOf(a.items) - bytesOf(b.items));
  const texts = new Map<Section, string>();
  let room = bytes;
  for (const [index, section] of smallestFirst.entries()) {
    const text = render(section, room / (sections.length - index));
    texts.set(section, text);
    room -= bytesOf([text]);
  }
  return sections.map((section) => texts.get(section) ?? '');
}

function render({ heading, items, none }: Section, bytes: number): string {
  if (items.length === 0) return none ? `## ${heading}\n\n${none}` : '';
  let room = bytes - FRAME_BYTES;
  const lines = items.map((item) => `- ${item}`).filter((line) => (room -= bytesOf([line])) >= 0);
  const rest = items.length - lines.length;
  if (rest > 0) lines.push(`- And ${rest} more, which the run in Echelon shows.`);
  return `## ${heading}\n\n${lines.join('\n')}`;
}

/** With a blank line after each. */
function bytesOf(texts: string[]): number {
  const encoder = new TextEncoder();
  return texts.reduce((sum, text) => sum + encoder.encode(text).length + 2, 0);
}
