// A run as another agent reads it: what it needs in order to act, at a size that fits its context.
import {
  clip,
  linesOfSome,
  needsAnswer,
  type RunSummary,
  runSummarySchema,
  type RunView,
  runViewSchema,
} from '@echelon/domain';
import * as z from 'zod';
import type { Hint } from '../view/hint';

const MAX_LISTED = 30;
const MAX_MESSAGE_LENGTH = 2000;

export const briefSchema = runSummarySchema
  .pick({ id: true, title: true, status: true, reason: true, repo: true, branch: true })
  .extend({
    needsPerson: z.array(z.object({ kind: z.string(), nodeId: z.string(), message: z.string() })),
    next: z.string().describe('What to do now.'),
  });
export type Brief = z.infer<typeof briefSchema>;

export const standingSchema = runViewSchema
  .pick({ spentUsd: true, predictedUsd: true, forecastUsd: true, budgetUsd: true })
  .extend({
    ...briefSchema.shape,
    leaves: z.object({ done: z.int(), all: z.int() }),
    underWay: z.array(z.string()).describe('What its nodes are doing.'),
    criteria: z.array(z.string()),
    assumptions: z.array(z.string()),
    caveats: z.array(z.string()).describe('What was left out, untested or waived.'),
  });
export type Standing = z.infer<typeof standingSchema>;

export function briefOf(run: RunSummary, hint: Hint): Brief {
  // The closing poll holds nothing up.
  const needsPerson = run.attention
    .filter(needsAnswer)
    .slice(0, MAX_LISTED)
    .map(({ kind, nodeId, message }) => ({
      kind,
      nodeId,
      message: clip(message, MAX_MESSAGE_LENGTH),
    }));
  const { id, title, status, reason, repo, branch } = run;
  const next = nextFor(id, needsPerson.length > 0 ? 'waiting' : status, hint);
  return { id, title, status, reason, repo, branch, needsPerson, next };
}

function nextFor(id: string, status: RunSummary['status'], hint: Hint): string {
  switch (status) {
    case 'running':
      return 'Call `status` with waitSeconds until it has ended.';
    case 'waiting':
    case 'paused':
      return `Only a person may decide this. Ask yours to run this in their own terminal: ${hint('watch', id)}`;
    case 'succeeded':
      return `Read the caveats and the \`diff\`. Nothing has been merged. If your clone lacks the branch: ${hint('fetch', id)}`;
    case 'failed':
      return 'It made no branch. Tell your person the reason.';
    case 'cancelled':
      return 'A person ended it. Do not submit it again unless they ask.';
  }
}

export function standingOf(view: RunView, hint: Hint): Standing {
  const { spentUsd, predictedUsd, forecastUsd, budgetUsd, criteria, assumptions, nodes } = view;
  const leaves = nodes.filter(({ kind }) => kind === 'leaf');
  const busy = nodes.filter(({ status, detail }) => status === 'running' && detail !== null);
  const skipped = view.skipped.map(({ id, reason }) => `${id} was skipped: ${reason}`);
  return {
    ...briefOf(view, hint),
    ...{ spentUsd, predictedUsd, forecastUsd, budgetUsd, criteria, assumptions },
    leaves: { done: leaves.filter(({ status }) => status === 'done').length, all: leaves.length },
    underWay: some(busy.map(({ id, detail }) => `${id}: ${detail}`)),
    caveats: [view.notices, view.caveats, skipped].flatMap(some),
  };
}

function some(lines: string[]): string[] {
  return linesOfSome(
    lines.map((line) => clip(line, MAX_MESSAGE_LENGTH)),
    MAX_LISTED,
  );
}
