import { type Outcome, reportSchema, STUB_MARKER } from '@echelon/domain';
import {
  assignmentSections,
  followersSection,
  joined,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Builder } from './builder';

const PROMPT = `Your job is to lay the seams for a plan: the skeleton on which several other agents then \
work at the same time, each in its own files and without seeing the others' work. Whatever two of them \
must agree on, or would both have to edit, you settle now:
- The types and constants that they share, complete and documented.
- Each function, class or handler that one task provides and another uses, in the file of the task that \
will fill it, with its real signature and a comment that says what it must do.
- Every index, export list, registry and route table that more than one task would edit, complete.
- New dependencies, with the lockfile brought up to date by the project's own tool.

A stub's body does nothing but fail with the exact text ${STUB_MARKER}, as in \
\`throw new Error('${STUB_MARKER}')\`. If the linter objects to unused parameters, pass them \
along in the error. Importing a file must never reach one. Echelon searches for that \
text, and nothing is delivered while it remains, so put a stub only in a path that one of the tasks owns. \
Write no logic and no tests, follow the repository's style, and silence no type or lint error.

Run your checks before you submit. Echelon makes the commit; git is read-only for you. In your notes, list \
the files and names that each task needs. If the plan cannot be cut this way, submit "blocked" and say why.`;

@Injectable()
export class SeamsHandler implements StepHandler<'seams'> {
  readonly kind = 'seams';

  constructor(private readonly builder: Builder) {}

  handle(step: StepContext<'seams'>): Promise<Outcome> {
    const { task } = step;
    return this.builder.build(step, {
      prompt: PROMPT,
      brief: joined(assignmentSections(task), followersSection(task.tasks), 'Lay these seams.'),
      answer: { schema: reportSchema },
    });
  }
}
