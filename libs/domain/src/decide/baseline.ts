import type { Form } from '../answers';
import type { BaselineFailure, Ruling } from '../project/baseline';
import { type AnswerTo, type Escalation, isBaselineRaised } from '../run/attention';
import { invalid, type Refusal } from '../run/input';
import { ROOT, type Run } from '../run/state';
import type { Decision } from './decision';
import type { Want } from './opening';

/** Whether it is known that the finished work can be judged. */
export function isBaselineClear(run: Run): boolean {
  return !needsBaseline(run) && unexplained(run).length === 0;
}

/** Tries the base, and then asks about each failure that the goal does not explain. */
export function pursueBaseline(decision: Decision): Want[] {
  const { run } = decision;
  if (needsBaseline(run)) {
    return decision.node(ROOT).phase === 'active'
      ? [{ kind: 'baseline', nodeId: ROOT, tier: null }]
      : [];
  }
  const [failure] = unexplained(run);
  if (failure && run.baseline && !isBaselineRaised(run)) {
    const form = formFor(failure);
    const about = {
      type: 'baseline' as const,
      command: failure.command,
      stepId: run.baseline.stepId,
    };
    decision.raise({ kind: 'escalation', nodeId: ROOT, message: form.label, form, about });
  }
  return [];
}

export function answerBaseline(
  decision: Decision,
  { about: { command }, form }: Escalation<'baseline'>,
  { answer }: AnswerTo<'escalation'>,
): Refusal | undefined {
  const word = answer.trim().toLowerCase();
  const action = ACTIONS.find((each) => each === word);
  if (action && !form.options.includes(action)) {
    return invalid(
      'answer',
      'Setup runs before the work, which cannot make it pass. Answer "retry" or "excuse", or give the command to use instead.',
    );
  }
  const ruling: Ruling = action ? { action } : { action: 'replace', by: answer.trim() };
  decision.emit({ type: 'baseline.ruled', command, ruling });
  return undefined;
}

const ACTIONS = ['retry', 'excuse', 'require'] as const;

function needsBaseline(run: Run): boolean {
  const { baseline, commands } = run;
  // A trial can take minutes, so the person first hears of every failure that is known.
  if (baseline?.isStale) return unexplained(run).length === 0;
  return baseline === null && commands.setup.length + commands.checks.length > 0;
}

function unexplained({ baseline, commands: { checks, targets } }: Run): BaselineFailure[] {
  return (baseline?.failures ?? []).filter(
    ({ command, isSetup }) => isSetup || (checks.includes(command) && !targets.includes(command)),
  );
}

function formFor({ isSetup, text }: BaselineFailure): Form {
  const choices = isSetup
    ? 'Answer "retry" to run it again, "excuse" to go on without it'
    : 'Answer "retry" to run it again, "excuse" to deliver without it, "require" to have the work make it pass';
  return {
    kind: 'choice',
    label: `Before any change: ${text} ${choices}, or give the command to use instead.`,
    options: ACTIONS.filter((action) => !isSetup || action !== 'require'),
    recommended: 'retry',
    reason: 'If the machine lacked something and has it now, nothing has to be given up.',
  };
}
