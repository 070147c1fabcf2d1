/** How a repository is installed and tested. It holds the names of secrets, never their values. */
export interface Project {
  /** Null where it is not declared, so that the refining step works it out. */
  setup: string[] | null;
  checks: string[] | null;
  /** Every exclusive resource that a check names. */
  resources: string[];
  protected: string[];
  /** Of the declared checks, those that say what they need. */
  needs: CheckNeeds[];
  services: ProjectService[];
  brought: Brought | null;
}

interface CheckNeeds {
  command: string;
  resource: string | null;
  /** Null for all of them. */
  services: string[] | null;
}

/** A server that starts beside a command, and ends with it. */
export interface ProjectService {
  name: string;
  start: string;
  /** Tried until it exits with 0. */
  ready: string;
  readySeconds: number;
  variables: Record<string, string>;
}

/** Ignored files and variables from the person's machine. */
export interface Brought {
  /** Where they are stored, encrypted. */
  key: string;
  files: string[];
  variables: string[];
}

export const NO_PROJECT: Project = {
  setup: null,
  checks: null,
  resources: [],
  protected: [],
  needs: [],
  services: [],
  brought: null,
};

/** A check gets every service, unless the project lists the ones that it needs. */
export function servicesFor(project: Project, command: string): string[] {
  const listed = project.needs.find((needs) => needs.command === command)?.services;
  return listed ?? project.services.map(({ name }) => name);
}

/** A declared check takes its resource in whichever gate it runs. */
export function resourcesFor(project: Project, commands: string[]): string[] {
  return project.needs.flatMap(({ command, resource }) =>
    resource !== null && commands.includes(command) ? [resource] : [],
  );
}
