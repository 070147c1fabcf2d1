import {
  type Brought,
  type Declared,
  type ImportedRepository,
  isOwnVariable,
  type Project,
  PROJECT_FILE,
  NO_PROJECT,
  type Upload,
} from '@echelon/domain';
import { MAKE_A_KEY, parseProjectFile, Settings } from '@echelon/settings';
import { Packs } from '@echelon/store';
import {
  type Baggage,
  baggageOf,
  MAX_PROJECT_FILE_BYTES,
  PROJECT_FILE_READ_BYTES,
  projectFileDrift,
  readBroughtFiles,
  RepositoryError,
  seal,
  Workspaces,
} from '@echelon/workspace';
import { Injectable } from '@nestjs/common';

/** Reads a repository's own file from the base commit, and stores what it brings along. */
@Injectable()
export class ProjectReader {
  constructor(
    private readonly settings: Settings,
    private readonly workspaces: Workspaces,
    private readonly packs: Packs,
  ) {}

  /** Throws a RepositoryError if the file is broken, or asks for what it may not have. */
  async read(
    runId: string,
    imported: ImportedRepository,
    upload?: Upload,
  ): Promise<{ project: Project; notices: string[] }> {
    const { base, repo, isLocal } = imported;
    const text = await this.workspaces.readFile(base, PROJECT_FILE, PROJECT_FILE_READ_BYTES);
    const drift = isLocal ? await projectFileDrift(repo, text) : null;
    const notices = drift === null ? [] : [drift];
    if (text === null) return { project: NO_PROJECT, notices };

    if (Buffer.byteLength(text) > MAX_PROJECT_FILE_BYTES) {
      throw broken([
        `It is over ${MAX_PROJECT_FILE_BYTES / 1024} KB. Move long commands to scripts`,
      ]);
    }
    const declared = parseProjectFile(text);
    if ('problems' in declared) throw broken(declared.problems);
    const { project, bring } = declared;
    const files = isLocal
      ? await readBroughtFiles(repo, bring.files)
      : bring.files.flatMap((path) => upload?.files.find((file) => file.path === path) ?? []);
    const baggage = baggageOf(files, this.variables(bring.variables));
    const brought = await this.store(`baggage/${runId}`, base, baggage);
    return {
      project: { ...project, brought },
      notices: [...notices, ...missing(bring, brought, isLocal || Boolean(upload))],
    };
  }

  private async store(key: string, base: string, baggage: Baggage): Promise<Brought | null> {
    const files = baggage.files.map(({ path }) => path);
    const variables = Object.keys(baggage.variables);
    if (files.length + variables.length === 0) return null;

    const secretKey = this.settings.secretKey();
    if (secretKey === null) {
      throw new RepositoryError(
        'repo',
        `${PROJECT_FILE} brings files or variables along, and they travel encrypted. ${MAKE_A_KEY}`,
      );
    }
    // What the repository already holds, such as a default password, is no secret, and treating it
    // as one would garble those files for agents and bar them from every commit.
    const known = await this.workspaces.foundIn(
      base,
      baggage.secrets.map(({ value }) => value),
    );
    const secrets = baggage.secrets.filter(({ value }) => !known.has(value));
    await this.packs.put(key, {}, [seal({ ...baggage, secrets }, secretKey, key)]);
    return { key, files, variables };
  }

  private variables(names: string[]): Record<string, string> {
    const { config, variables } = this.settings;
    const problems = names
      .filter((name) => !config.sandbox.allowedVariables.includes(name))
      .map((name) =>
        isOwnVariable(name)
          ? `bring.variables: ${name} is Echelon's own, and never reaches a command. Leave it out`
          : `bring.variables: ${name} is not allowed. Leave it out, or have the operator add it ` +
            "to sandbox.allowedVariables in Echelon's config",
      );
    if (problems.length > 0) throw broken(problems);
    return Object.fromEntries(Object.entries(variables).filter(([name]) => names.includes(name)));
  }
}

function missing(asked: Declared['bring'], brought: Brought | null, isFolder: boolean): string[] {
  const why = isFolder ? 'does not exist' : 'cannot come from a repository that is given by URL';
  return [
    ...asked.files
      .filter((path) => !brought?.files.includes(path))
      .map((path) => `${path}, which ${why}`),
    ...asked.variables
      .filter((name) => !brought?.variables.includes(name))
      .map((name) => `${name}, which is not set for the gateway`),
  ].map((what) => `${PROJECT_FILE} asks for ${what}. The run goes on without it.`);
}

function broken(problems: string[]): RepositoryError {
  const lines = problems.map((problem) => `  ${problem}.`).join('\n');
  return new RepositoryError(
    'repo',
    `${PROJECT_FILE} cannot be used. Fix these, and commit it:\n${lines}`,
  );
}
