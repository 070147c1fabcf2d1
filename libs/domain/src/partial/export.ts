// The work that passed, as a branch that says what it lacks. It is never the run's delivery.
import * as z from 'zod';
import { withoutClosing } from '../github/inert';
import { isSeams, seamsOf } from '../plan/seams';
import { commitMessageOf, diffstatSchema, type Revision } from '../revision';
import { type Refusal, wrongState } from '../run/input';
import type { Node } from '../run/node';
import { skippedNodes } from '../run/skips';
import { nodeOf, ROOT, type Run } from '../run/state';
import { lineageOf, subtreeOf } from '../run/tree';
import { branchName } from '../step/delivery';
import { clip } from '../text';
import { caveatsOf } from '../view/caveats';
import { passedNodes } from './passed-work';

const MAX_REASON_LENGTH = 300;

const task = z.object({ id: z.string(), title: z.string() });

export const partialSchema = z.object({
  branch: z.string(),
  isLocal: z.boolean().describe('It is in the repository. If not, fetch it from the bundle.'),
  commit: z.string().describe('It changes no file. Its message says what the branch lacks.'),
  diffstat: diffstatSchema,
  included: z.array(task),
  missing: z.array(task.extend({ reason: z.string() })),
  warnings: z.array(z.string()).describe('What was not gated as a whole, and where stubs may be.'),
});
export type PartialBranch = z.infer<typeof partialSchema>;

export type Exported = PartialBranch & { revision: Revision };

/** The same work gives the same plan, so exporting twice makes one branch. */
export function planExport(run: Run): Omit<Exported, 'commit' | 'diffstat'> | Refusal {
  if (run.end?.status === 'succeeded') {
    return wrongState(`The run has succeeded, so all of its work is on ${run.delivery?.branch}.`);
  }
  const passed = passedNodes(run);
  const changes = passed.flatMap(({ work }) => work?.change ?? []);
  if (changes.length === 0) {
    return wrongState('No change has passed its gates, so there is nothing to export.');
  }

  const included = passed.filter(isTask).map(({ id, title }) => ({ id, title }));
  const missing = missingFrom(run, new Set(passed));
  const identity = (all: string[], lacking: { id: string }[]): string =>
    [...all, ...lacking.map(({ id }) => id)].join();
  const { partial: last } = run;
  if (last && identity(last.revision.changes, last.missing) === identity(changes, missing)) {
    return last;
  }

  const { title } = nodeOf(run, ROOT);
  const count = `${included.length} of ${included.length + missing.length}`;
  const warnings = [...warningsOf(run, passed), ...caveatsOf(run)];
  const message = commitMessageOf(
    `PARTIAL (${count} leaves): ${title}`,
    `Run ${run.id} did not finish. This branch holds only the changes that passed their own gates.`,
    ...listed(
      'Missing:',
      missing.map((node) => `${node.title} (${node.id}). ${node.reason}`),
    ),
    ...listed('Before you trust it:', warnings),
  );
  const work = { base: run.base, changes };
  return {
    ...{ included, missing, warnings, isLocal: run.isLocal },
    branch: branchName(title, run.id, `partial-${count.replaceAll(' ', '-')}-`),
    revision: {
      ...work,
      onto: { revision: work, message: withoutClosing(message), at: run.at, isNote: true },
    },
  };
}

export function viewPartial({ partial }: Run): PartialBranch | null {
  return partial && partialSchema.parse(partial);
}

/** A chunk with no plan yet stands for the leaves that it would have had. */
function isTask({ id, children }: Node): boolean {
  return children.length === 0 && !isSeams(id);
}

function missingFrom(run: Run, passed: Set<Node>): PartialBranch['missing'] {
  return [...new Set([...subtreeOf(run, nodeOf(run, ROOT)), ...skippedNodes(run)])]
    .filter((node) => isTask(node) && !passed.has(node))
    .map(({ id, title, reason, isStarted }) => ({
      ...{ id, title },
      reason: reason
        ? briefly(reason)
        : isStarted
          ? 'It had not passed its gates.'
          : 'It was still waiting for its turn.',
    }));
}

function warningsOf(run: Run, passed: Node[]): string[] {
  const leads = new Set(passed.flatMap((node) => lineageOf(run, node)));
  for (const node of passed) leads.delete(node);
  return [...leads].flatMap((lead) => {
    const { id, title, feedback } = lead;
    const name = id === ROOT ? 'the whole branch' : `"${title}" (${id})`;
    const failure = feedback ? ` They last failed: ${briefly(feedback.text)}` : '';
    return [
      `The gates of ${name} have not passed on this work.${failure}`,
      ...(seamsOf(run, lead)
        ? [`The seams of ${name} are in it, and may hold unfilled stubs.`]
        : []),
    ];
  });
}

const briefly = (text: string): string => clip(text.replace(/\s+/g, ' '), MAX_REASON_LENGTH);

function listed(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : [[heading, ...items.map((item) => `- ${item}`)].join('\n')];
}
