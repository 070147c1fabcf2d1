import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Mask, Project } from '@echelon/domain';
import type { Workspace } from '../git';
import type { RunOptions, Sandbox } from '../sandbox';
import type { CommandResult } from '../types';
import type { Baggage } from './baggage';
import { homeOf, throughStaging } from './outputs';
import { START_SERVICES, withServices } from './services';

/** What all the commands of one step have in common. */
export interface Surroundings {
  project: Project;
  baggage: Baggage;
  mask: Mask;
  sandbox: Sandbox;
  /** Runs work that needs the machine's own ports, one at a time. */
  withPorts<Result>(work: () => Promise<Result>): Promise<Result>;
}

export interface CommandOptions extends Pick<
  RunOptions,
  'writable' | 'timeoutMs' | 'maxOutputBytes' | 'signal' | 'variables'
> {
  /** Those to start first. The command can start others itself. */
  services?: string[];
  /** Further files or folders that it may read. */
  readable?: string[];
}

/** Runs a command with the project's variables and services, and masks its output. */
export async function runInProject(
  workspace: Workspace,
  surroundings: Surroundings,
  command: string,
  { services = [], ...options }: CommandOptions,
): Promise<CommandResult> {
  const { project, baggage, mask, sandbox } = surroundings;
  const { dir } = workspace;
  const readable = [...workspace.readable, ...(options.readable ?? [])];
  // Go, Cargo, Maven and Corepack install into HOME, so it has to last as long as the workspace.
  const home = project.setup?.length ? homeOf(dir) : undefined;
  if (home) await mkdir(home, { recursive: true });
  const variables = { ...options.variables, ...baggage.variables };
  const script = withServices(project.services, services, command);
  const startsServers = services.length > 0 || command.includes(START_SERVICES);
  const run = (): Promise<CommandResult> =>
    sandbox.run(script, { ...options, dir, readable, home, variables, mask, startsServers });

  return startsServers && !sandbox.hasPrivateNetwork ? surroundings.withPorts(run) : run();
}

export async function placeBaggage({ files }: Baggage, workDir: string): Promise<void> {
  if (files.length === 0) return;
  await throughStaging(workDir, async (staging) => {
    for (const { path, base64, isExecutable } of files) {
      const file = join(staging, 'files', path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, Buffer.from(base64, 'base64'), { mode: isExecutable ? 0o700 : 0o600 });
    }
  });
}

export function endingOf({ exitCode, timedOut }: CommandResult, timeoutMs: number): string {
  if (timedOut) return `was stopped after ${timeoutMs / 1000} seconds`;
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
