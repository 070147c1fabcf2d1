// What each event changes in the run's own fields.
import { baselineAfter, ruled } from '../project/baseline';
import { unique } from '../text';
import type { RunEvent } from './events';
import { nodeOf, ROOT, type Run } from './state';

export function updateToRun(run: Run, event: RunEvent): Partial<Run> {
  const { refinement, goal } = run;
  switch (event.type) {
    case 'goal.proposed': {
      const questions = [...refinement.questions, ...event.questions];
      return { refinement: { ...refinement, proposal: event.goal, questions } };
    }
    case 'questions.rendered':
      return { refinement: { ...refinement, forms: event.forms } };
    case 'question.answered': {
      const { question, answer, isRecommended } = event;
      return { answers: [...run.answers, { question, answer, isRecommended }] };
    }
    case 'goal.returned': {
      const round = refinement.round + 1;
      return { refinement: { ...refinement, round, proposal: null, note: event.note } };
    }
    case 'goal.refined':
      return { goal: event.goal };
    case 'criteria.changed':
      return { goal: goal && { ...goal, criteria: event.criteria } };
    case 'plan.approved':
      return { planApproval: event.byPerson ? 'settled' : 'by-code' };
    case 'node.planned':
      return run.planApproval === 'by-code' ? { planApproval: 'awaited' } : {};
    case 'previews.skipped':
      return { previewsSkipped: true };

    case 'commands.found':
      return { commands: event.commands };
    case 'baseline.tried':
      return { baseline: event.baseline };
    case 'baseline.ruled': {
      const { command, ruling } = event;
      return {
        commands: ruled(run.commands, command, ruling),
        excused: ruling.action === 'excuse' ? [...run.excused, command] : run.excused,
        baseline: baselineAfter(run.baseline, command, ruling),
      };
    }
    case 'check.replaced':
      return { replaced: unique([...run.replaced, event.command]) };
    case 'check.flaked':
      return { flaky: unique([...run.flaky, event.command]) };

    case 'node.edited': {
      const { nodeId, field, text } = event;
      const edit = { title: nodeOf(run, nodeId).title, text: text ?? 'Done again.', at: run.at };
      return {
        ...(run.delivery && { edits: [...run.edits, edit] }),
        ...(goal &&
          nodeId === ROOT &&
          field === 'brief' && { goal: { ...goal, brief: edit.text } }),
      };
    }
    case 'node.invalidated':
    case 'node.removed':
      return {
        retired: [
          ...run.retired,
          { ...nodeOf(run, event.nodeId), ending: event.ending, actor: event.actor },
        ],
        tierFit: undefined,
      };
    case 'node.reopened':
      return event.nodeId === ROOT ? { tierFit: undefined } : {};

    case 'run.paused':
      return { pause: { cause: event.cause, message: event.message } };
    case 'run.resumed':
      // The ceiling that stopped it may have been raised, and a new one gets its own warning.
      return run.pause?.cause === 'day'
        ? { pause: null, warned: { ...run.warned, dayAt: undefined } }
        : { pause: null };
    case 'run.slept':
      return { activeMs: run.activeMs - event.ms };
    case 'run.delivered': {
      const { branch, commit, diffstat, revision } = event;
      return { delivery: { branch, commit, diffstat, revision }, edits: [] };
    }
    case 'run.exported':
      return { partial: event.partial };
    case 'run.scored':
      return { tierFit: event.tierFit };
    case 'run.rated':
      return { ratings: event.ratings };
    case 'run.succeeded':
      return { pause: null, end: { status: 'succeeded' } };
    case 'run.failed':
      return { pause: null, end: { status: 'failed', reason: event.reason } };
    case 'run.cancelled':
      return { pause: null, end: { status: 'cancelled' } };
    case 'run.reopened':
      return { end: null, ratings: null };

    case 'budget.warned':
      return {
        warned: {
          ...run.warned,
          ...(event.limit === 'day' ? { dayAt: run.at } : { [event.limit]: true }),
        },
      };
    case 'budget.changed': {
      const { budget } = event;
      const usd = run.warned.usd && budget.usd === run.budget.usd;
      const minutes = run.warned.minutes && budget.minutes === run.budget.minutes;
      return { budget, warned: { ...run.warned, usd, minutes } };
    }
    default:
      return {};
  }
}
