// The parts that prompts are put together from. Tags mark where our words end and others' begin.
import { type Assignment, type Digest, type Goal, listSome } from '@echelon/domain';

/** A tagged section, or nothing if it would be empty. */
export function section(tag: string, body: string | null | undefined): string {
  if (!body?.trim()) return '';
  // Text from a repository or another model must not be able to close its own section.
  return `<${tag}>\n${body.trim().replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function joined(...parts: (string | null | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The same for every node of a run, so it belongs in the cached prefix. */
export function goalSections({ prompt, goal }: { prompt: string; goal: Goal }): string {
  return joined(
    section('original_request', prompt),
    section('goal', joined(goal.title, goal.brief)),
    section('acceptance_criteria', bullets(goal.criteria)),
    section('assumptions', bullets(goal.assumptions)),
  );
}

export function assignmentSections(task: { assignment: Assignment; guidance: string[] }): string {
  const { kind, title, brief, owns, checks, lead, dependencies, children } = task.assignment;
  return joined(
    section('plan_this_is_part_of', lead?.summary),
    section('other_tasks_in_that_plan', bullets(lead?.siblings ?? [])),
    section('work_this_builds_on', digests(dependencies)),
    section('task', kind === 'root' ? 'The whole goal.' : joined(title, brief)),
    section(
      'owned_paths',
      owns.includes('.') ? 'The whole repository.' : listSome(owns, 500) || 'None.',
    ),
    section('checks', bullets(checks)),
    section('parts_of_this_task', digests(children)),
    guidanceSection(task.guidance),
  );
}

export function guidanceSection(guidance: string[]): string {
  return section('guidance_from_the_person', bullets(guidance));
}

function digests(all: Digest[]): string {
  return joined(...all.map(({ title, state, text }) => `## ${title} (${state})\n${text}`));
}
