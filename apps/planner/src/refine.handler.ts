import { checkQuestions, type Outcome, refinementSchema, type Task } from '@echelon/domain';
import {
  answersSection,
  guidanceSection,
  joined,
  projectSections,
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
but not change files. Dependencies are not installed in your checkout, and you need not install them: \
Echelon tries the setup and checks that you give before any work begins.

A good goal:
- Asks for what the engineer asked for, all of it and no more. Keep their names, values and limits \
word for word. Add no feature, refactoring or document that they did not ask for.
- Settles questions of implementation the way this repository already does things, and keeps its present \
users working. A new option or name must not clash with one that they may already use.
- Where the request can be read in more than one way, takes the reading that its author most likely \
meant, and lists it under assumptions. If the request rests on something that is not so, says that.
- Gives the facts: the files and functions involved, the conventions to follow, and how to run a \
single test file. State only what you saw. Leave setup and checks out of it: they are listed beside it, \
and tried before anyone relies on them.
- Has a few criteria, each of which a command or a look at the diff can show to be true or false.

Give the project's setup and checks as its CI and its manifests have them. Setup installs from the \
lockfile if there is one, changes or adds none, and keeps everything inside the checkout (for Python, in a virtual \
environment, whose programs the checks then name by path). No variable or activated environment carries \
from one command to the next. The checks gate the finished branch, and a person is asked about any that \
fails before the work begins, so leave out those that need the internet, a service or a secret. They run \
with the toolchains that you see here, which may not be CI's versions: ask them for theirs in your \
first reply, and where a check would fail for that alone, give a form of it that works here. Do not run \
the whole suite to find out.

If the request asks for research or an experiment before the work, keep that in the goal: the planner \
can order a probe. Its finding goes to the planner and the reviewers, not to those who write the code. \
The engineer reads your whole goal, assumptions included.

Do not split the work into tasks, and do not write the code.`;

const QUESTIONS = `Questions are for preference alone: what the engineer wants, where the code cannot tell you and a wrong \
guess would waste the work. Never ask what you can find out or decide. Most requests need none. You get \
one chance, so ask them all at once, each with the answer that you recommend, and write the goal as if \
those answers had been given.`;

@Injectable()
export class RefineHandler implements StepHandler<'refine'> {
  readonly kind = 'refine';

  constructor(private readonly notes: RepositoryNotes) {}

  async handle(step: StepContext<'refine'>): Promise<Outcome> {
    const { task } = step;
    const { base, prompt, guidance, maxQuestions } = task;
    const asked = await step.ask({
      system: [await this.notes.of(base), PROMPT],
      brief: joined(
        section('request', prompt),
        guidanceSection(guidance),
        declared(task),
        whoAnswers(task),
      ),
      followUp: task.round === '1' ? undefined : sentBack(task),
      workspace: { open: step.workspace({ base, changes: [] }), writable: false },
      answer: {
        schema: refinementSchema,
        check: ({ questions }) => checkQuestions(questions, maxQuestions),
      },
      maxTurns: 40,
    });
    if (asked.type !== 'answered') return asked;
    const { questions, setup, checks, targets, ...goal } = asked.answer;
    return { type: 'refined', goal, questions, commands: { setup, checks, targets } };
  }
}

function declared({ project }: Task<'refine'>): string {
  const fields = (['setup', 'checks'] as const).filter((field) => project[field] !== null);
  return joined(
    projectSections(project),
    fields.length > 0 && `The repository declares its own ${fields.join(' and ')}, so give none.`,
  );
}

function whoAnswers({ maxQuestions, isInteractive }: Task<'refine'>): string {
  if (maxQuestions === 0) return 'Ask no questions.';
  return isInteractive
    ? joined(
        `The engineer will answer up to ${maxQuestions} questions, and then approve the goal.`,
        QUESTIONS,
      )
    : 'The engineer is away, so list what you would have asked under assumptions, and ask nothing.';
}

function sentBack({ answers, note }: Task<'refine'>): string {
  return joined(
    answersSection(answers),
    section('why_the_engineer_sent_the_goal_back', note),
    'Write the whole goal again so that it agrees with this. Ask no more questions.',
  );
}
