import { findingSchema, type Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import {
  assignmentSections,
  goalSections,
  joined,
  RepositoryNotes,
  section,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';

const PROMPT = `A planner has a doubt about its plan, and work is waiting for the answer. Your job is to \
settle that one doubt with evidence, as quickly as you can. Do not start on the task itself.

Report what you saw, with file names, commands and their output, and keep it apart from what you infer. \
If you could not settle it, say so: a guess that reads like a finding is worse than no finding. Answer "changes" \
only if the plan as written would fail or go wrong, since that stops the work and has it planned again. \
Those who do the work never see your report, so that includes a plan whose briefs cannot be followed without it.`;

const METHOD = {
  research:
    'Read the code, its history and its documentation, and search the web if you have a tool for it. ' +
    'Name every source. You cannot change files, and dependencies are not installed.',
  poc: 'Write and run the smallest experiment that settles it. This checkout is set up, and is thrown away afterwards.',
};

@Injectable()
export class ProbeHandler implements StepHandler<'probe'> {
  readonly kind = 'probe';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'probe'>): Promise<Outcome> {
    const { task } = step;
    const writable = task.probe === 'poc';
    const open = step.workspace({ base: task.base, changes: [] });
    const asked = await step.ask({
      system: [await this.notes.of(task.base), PROMPT, goalSections(task)],
      brief: joined(
        assignmentSections(task),
        section('plan_for_this_task', task.planSummary),
        section('doubt', task.question),
        METHOD[task.probe],
      ),
      workspace: { open, writable },
      webSearch: writable ? undefined : this.settings.config.webSearch,
      answer: { schema: findingSchema },
      maxTurns: 30,
    });
    return asked.type === 'answered' ? { type: 'probed', finding: asked.answer } : asked;
  }
}
