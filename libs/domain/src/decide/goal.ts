// From the request to an accepted goal: refine, ask, refine again if an answer calls for it, approve.
import { answerTo, assuming } from '../goal/refinement';
import type { AnswerTo, Attention } from '../run/attention';
import { ROOT } from '../run/state';
import type { Result } from '../step/step';
import { clip } from '../text';
import type { Decision } from './decision';
import type { Want } from './opening';
import { record } from './self-audit';

export const NO_REASON = 'They gave no reason.';

/** The next thing on the way to a goal: a step, or else an attention item. */
export function pursueGoal(decision: Decision): Want[] {
  const { refinement, answers, ladder } = decision.run;
  const { proposal, questions, forms } = refinement;
  const nodeId = ROOT;
  if (!proposal) return [{ kind: 'refine', nodeId, tier: ladder.roles.refine }];
  if (questions.length > 0 && !forms) return [{ kind: 'form', nodeId, tier: ladder.roles.form }];

  const form = forms?.[answers.length];
  if (decision.isRaised(form ? 'question' : 'goal', nodeId)) return [];
  const place = { number: answers.length + 1, of: questions.length };
  decision.raise(
    form
      ? { kind: 'question', nodeId, message: form.label, form, ...place }
      : { kind: 'goal', nodeId, message: `Approve the goal: ${proposal.title}`, goal: proposal },
  );
  return [];
}

export function takeProposal(decision: Decision, refined: Result & { type: 'refined' }): void {
  const { goal, questions: asked, commands: found } = refined;
  const { options, refinement, project } = decision.run;
  const commands = {
    ...found,
    setup: project.setup ?? found.setup,
    checks: project.checks ?? found.checks,
  };
  decision.emit({ type: 'commands.found', commands });

  // All questions come at once, so a later round has none.
  const questions = refinement.round === 1 ? asked.slice(0, options.maxQuestions) : [];
  decision.emit(
    options.interactive
      ? { type: 'goal.proposed', goal, questions }
      : { type: 'goal.refined', nodeId: ROOT, goal: assuming(goal, questions), byPerson: false },
  );
  // With nobody there to answer, work goes ahead on each recommendation.
  for (const { question, recommended: said, reason } of options.interactive ? [] : questions) {
    record(decision, {
      kind: 'recommendation',
      stake: 'goal',
      nodeId: ROOT,
      question,
      said,
      reason,
    });
  }
}

export function answerQuestion(
  decision: Decision,
  item: Attention & { kind: 'question' },
  { answer }: AnswerTo<'question'>,
): void {
  decision.emit({ type: 'question.answered', ...answerTo(item.form, answer) });
  // The proposal assumed the recommended answers, so with those it stands.
  if (item.number === item.of && !decision.run.answers.every((each) => each.isRecommended)) {
    decision.emit({ type: 'goal.returned', note: null });
  }
}

export function answerGoal(decision: Decision, { approved, note, prompt }: AnswerTo<'goal'>): void {
  if (approved) {
    passOn(decision, 'goal', note);
    return acceptGoal(decision, prompt ?? null);
  }
  const said = [note, prompt && `They reworded it:\n${prompt}`].filter(Boolean).join('\n\n');
  return decision.emit({ type: 'goal.returned', note: said || NO_REASON });
}

/** Accepts the proposal, or a person's own wording, which need not wait for one. */
export function acceptGoal(decision: Decision, wording: string | null): void {
  const { proposal } = decision.run.refinement;
  const brief = wording ?? proposal?.brief ?? decision.run.prompt;
  const title = clip(brief.trim().replace(/\s+/g, ' '), 60);
  const goal = { title, criteria: [], assumptions: [], ...proposal, brief };
  decision.emit({ type: 'goal.refined', nodeId: ROOT, goal, byPerson: brief !== proposal?.brief });
}

/** What a person says while approving reaches every agent, as their answers do. */
export function passOn(decision: Decision, what: 'goal' | 'plan', note: string | undefined): void {
  if (!note) return;
  const question = `Anything to add to the ${what}?`;
  decision.emit({ type: 'question.answered', question, answer: note, isRecommended: false });
}
