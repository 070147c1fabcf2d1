import { formatUsd, listSome, type NodeRecord, type Outcome, tierFitSchema } from '@echelon/domain';
import { bullets, joined, section, type StepContext, type StepHandler } from '@echelon/worker';
import { Workspaces } from '@echelon/workspace';
import { within } from '@echelon/workspace/waiting';
import { Injectable } from '@nestjs/common';
import { changedFilesSection } from './changed-files';

const DIFF_MS = 2000;

const PROMPT = `A coding request was split into a tree of tasks, and each was given to a model of some tier. \
The root and chunks were planned at their tier; leaves were executed at theirs. Judge from the record whether \
each tier fitted its task.

A tier was too weak if the task failed or was redone for want of skill, and not because its brief changed. \
It was too strong if the task was plainly mechanical and a cheaper tier would surely have done it. Where the \
record does not show either, it fitted. The root's tier is set before anyone knows the task, so it cannot be \
too strong. A cost is that of the present version's own steps: refining and planning for the root, and work and review for \
a leaf. Call \`submit\` straight away.`;

@Injectable()
export class ScoreHandler implements StepHandler<'score'> {
  readonly kind = 'score';

  constructor(private readonly workspaces: Workspaces) {}

  async handle(step: StepContext<'score'>): Promise<Outcome> {
    const { head, ladder, nodes } = step.task;
    // A worker may first have to load a large repository, and the judge can do without.
    const diff = await within(DIFF_MS, this.workspaces.diffFromBase(head)).catch(() => null);
    const asked = await step.ask({
      system: [PROMPT],
      brief: joined(
        section('tiers_strongest_first', bullets(ladder.tiers)),
        ...nodes.map((node) => section('node', describe(node))),
        diff && changedFilesSection(diff.stat),
      ),
      answer: { schema: tierFitSchema },
      maxTokens: 4000,
      maxTurns: 2,
      // The run's end is waiting.
      deadlineMs: 20_000,
    });
    return asked.type === 'answered' ? { type: 'scored', ...asked.answer } : asked;
  }
}

function describe(node: NodeRecord): string {
  const { id, kind, tier, title, brief, version, attempts, estimate, actual, lastFailure } = node;
  const forecast = kind === 'leaf' && estimate ? `, forecast ${formatUsd(estimate.costUsd)}` : '';
  return [
    `${id} (${kind}, ${tier}): ${title}`,
    brief,
    `Owned paths: ${listSome(node.owns, 10) || 'none'}`,
    `Version ${version}, attempt ${attempts}, cost ${formatUsd(actual.costUsd)}${forecast}.`,
    ...(node.origin ? [`The version before ended thus: ${node.origin}`] : []),
    ...(node.review ? [`Last review, ${node.review}`] : []),
    ...(lastFailure ? [`Last failure: ${lastFailure}`] : []),
  ].join('\n');
}
