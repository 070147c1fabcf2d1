import { goalSchema, type Outcome } from '@echelon/domain';
import {
  guidanceSection,
  joined,
  RepositoryNotes,
  section,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';

const PROMPT = `Your job is to turn the request into a goal. A planner will split that goal into tasks, \
cheaper models will write the code, and reviewers will judge it by your acceptance criteria. What you \
find out once, none of them has to find out again.

Look at the code that the request touches, and at how the project is installed and tested. Match the \
effort to the request: a small fix needs a look at one or two files. You can read and run commands, \
but not change files.

A good goal:
- Asks for what the engineer asked for, all of it and no more. Keep their names, values and limits \
word for word. Add no feature, refactoring or document that they did not ask for.
- Settles questions of implementation the way this repository already does things.
- Where the request can be read in more than one way, takes the reading that its author most likely \
meant, and lists it under assumptions. If the request rests on something that is not so, says that.
- Gives the facts: the files and functions involved, the conventions to follow, and the exact \
commands that install dependencies and run the tests, type check and linter. State only what you saw.
- Has a few criteria, each of which a command or a look at the diff can show to be true or false.

Do not split the work into tasks, and do not write the code.`;

@Injectable()
export class RefineHandler implements StepHandler<'refine'> {
  readonly kind = 'refine';

  constructor(private readonly notes: RepositoryNotes) {}

  async handle(step: StepContext<'refine'>): Promise<Outcome> {
    const { base, prompt, guidance } = step.task;
    const asked = await step.ask({
      system: [await this.notes.of(base), PROMPT],
      brief: joined(section('request', prompt), guidanceSection(guidance)),
      workspace: { open: step.workspace({ base, changes: [] }), writable: false },
      answer: { schema: goalSchema },
      maxTurns: 40,
    });
    return asked.type === 'answered' ? { type: 'refined', goal: asked.answer } : asked;
  }
}
