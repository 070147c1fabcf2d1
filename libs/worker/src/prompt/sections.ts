// The parts that prompts are put together from. Tags mark where our words end and others' begin.
import {
  type Answered,
  type Assigned,
  type Assignment,
  type Digest,
  listSome,
  type ProbedRisk,
  type Project,
  settledText,
} from '@echelon/domain';

/** A tagged section, or nothing if it would be empty. */
export function section(tag: string, body: string | null | undefined): string {
  if (!body?.trim()) return '';
  // Text from a repository or another model must not be able to close its own section.
  return `<${tag}>\n${body.trim().replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

function numbered(items: readonly string[]): string {
  return items.map((item, index) => `${index + 1}. ${item}`).join('\n');
}

export function joined(...parts: (string | null | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The same for every node of a run, so it belongs in the cached prefix. */
export function goalSections(task: Assigned & { prompt: string; project: Project }): string {
  const { prompt, goal, answers, project } = task;
  return joined(
    section('original_request', prompt),
    task.isGoalByPerson
      ? 'The engineer has since written this goal themselves. It overrides that request, and any criterion, assumption or answer that differs.'
      : 'What follows was settled after that request, and holds where the two differ.',
    section('goal', joined(!task.isGoalByPerson && goal.title, goal.brief)),
    section('acceptance_criteria', numbered(goal.criteria)),
    section('assumptions', bullets(goal.assumptions)),
    answersSection(answers),
    projectSections(project),
    Boolean(project.checks?.length) &&
      'If the goal names other setup or check commands than those listed here, use those listed here.',
  );
}

export function projectSections({ setup, checks }: Project): string {
  return joined(
    section('setup_that_echelon_runs_for_those_who_build_and_test', bullets(setup ?? [])),
    section('repository_checks_that_gate_the_finished_branch', bullets(checks ?? [])),
  );
}

export function answersSection(answers: Answered[]): string {
  return section(
    'the_engineers_answers',
    bullets(answers.map(({ question, answer }) => `${question} ${answer}`)),
  );
}

export function assignmentSections(task: { assignment: Assignment; guidance: string[] }): string {
  const { kind, title, brief, owns, checks, lead, dependencies, children } = task.assignment;
  const { isByPerson, expected, origin, reads, barred, granted, settled, saidBelow } =
    task.assignment;
  return joined(
    section('plan_this_is_part_of', lead?.summary),
    section('other_tasks_in_that_plan', bullets(lead?.siblings ?? [])),
    section('work_this_builds_on', digests(dependencies)),
    section('task', kind === 'root' ? 'The whole goal.' : joined(title, brief)),
    isByPerson &&
      kind !== 'root' &&
      'The engineer wrote that task themselves. It overrides any plan or criterion that differs.',
    section('what_the_engineer_wants_of_its_result', expected),
    section('why_an_earlier_version_was_dropped', origin),
    section(
      'owned_paths',
      owns.includes('.') ? 'The whole repository.' : listSome(owns, 500) || 'None.',
    ),
    section('paths_that_must_not_change', listSome(barred, 200)),
    section('paths_allowed_on_request_despite_the_above', listSome(granted, 200)),
    section('contracts_to_read_and_keep_to', listSome(reads, 100)),
    section('checks', bullets(checks)),
    section('parts_of_this_task', digests(children)),
    section('what_the_engineer_said_of_its_parts', joined(...saidBelow)),
    saidBelow.length > 0 && 'Those words override any plan or criterion that differs.',
    section('questions_already_settled', joined(...settled.map(settledText))),
    guidanceSection(task.guidance),
  );
}

export function guidanceSection(guidance: string[]): string {
  return section('guidance_from_the_person', bullets(guidance));
}

export function followersSection(tasks: Digest[]): string {
  return section('tasks_that_will_build_on_the_seams', digests(tasks));
}

function digests(all: Digest[]): string {
  return joined(...all.map(({ title, state, text }) => `## ${title} (${state})\n${text}`));
}

export function findingsSection(risks: ProbedRisk[]): string {
  const findings = risks.map(({ description, finding }) =>
    joined(`## ${description}`, finding.report, bullets(finding.sources)),
  );
  return section('what_probes_found', joined(...findings));
}
