import type { AgentJob } from '@echelon/agent';
import { type Boundary, NO_PROJECT, type Project, type Task } from '@echelon/domain';
import { type ProjectWorkspace, START_SERVICES, workspaceTools } from '@echelon/workspace';
import { joined } from '../prompt/sections';

export interface RoleWorkspace {
  open: () => Promise<ProjectWorkspace>;
  writable: boolean;
  /** Where the write and edit tools may write. Left out, anywhere in the workspace. */
  boundary?: Boundary;
}

type Prompt<Answer> = Pick<AgentJob<Answer>, 'system' | 'answer'>;

/** Planning and research only read the repository, so they get no setup and no secrets. */
export function projectOf(task: Task): Project {
  const onlyReads =
    ['refine', 'plan', 'replan', 'decide'].includes(task.kind) ||
    (task.kind === 'probe' && task.probe === 'research');
  return onlyReads ? NO_PROJECT : task.project;
}

/** What a workspace adds to an agent's job. */
export function equipped<Answer>(
  { system, answer }: Prompt<Answer>,
  { open, writable, boundary }: RoleWorkspace,
  { project, timeoutMs }: { project: Project; timeoutMs: number },
): Prompt<Answer> & Pick<AgentJob<Answer>, 'tools' | 'checkpoints'> {
  let opened: ProjectWorkspace | undefined;
  const workspace = async (): Promise<ProjectWorkspace> => (opened = await open());
  const notes = notesOn(project);
  return {
    system: notes ? [...system, notes] : system,
    tools: workspaceTools({ workspace, writable, boundary, timeoutMs }),
    answer: {
      ...answer,
      // A file with a secret in it is left out of the change, which would then be incomplete.
      check: (given) =>
        opened?.leakWarning ? [opened.leakWarning] : (answer.check?.(given) ?? []),
    },
    ...(writable && {
      checkpoints: {
        save: async () => (await (await workspace()).capture({ message: 'Checkpoint' })).id,
        restore: async (id) => (await workspace()).restore(id),
      },
    }),
  };
}

function notesOn({ setup, services, brought }: Project): string {
  const listed = (items: string[]): string => items.map((item) => `\`${item}\``).join(', ');
  const described = services.map(
    ({ name, variables }) => `${name} (${Object.keys(variables).join(', ') || 'no variables'})`,
  );
  return joined(
    setup?.length
      ? "The project's setup is done for you before your first bash command. Repeat a part of it " +
          'only after you change what it installs or builds.'
      : '',
    services.length > 0
      ? `The project has these services: ${described.join(', ')}. None is running. For a command ` +
          `that needs them, write \`${START_SERVICES} && COMMAND\`, or name some after ` +
          `${START_SERVICES}. They start empty, set their variables, and end with that call.`
      : '',
    brought
      ? `Commands have the person's own ${listed([...brought.files, ...brought.variables])}. ` +
          'Their secret values are shown to you as [secret NAME]. Never copy one into a file.'
      : '',
  );
}
