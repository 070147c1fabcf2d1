import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  checkPriority,
  createRun,
  invalid,
  obstaclesTo,
  openingBudget,
  type Refusal,
  type RunInput,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Priorities, type RunRequestKey, Runs, Workers } from '@echelon/store';
import {
  type ImportedRepository,
  Repositories,
  RepositoryError,
  withoutLogin,
} from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Coordinator } from './coordinator/coordinator';
import { MadeRepositories } from './made-repositories';
import { ProjectReader } from './project-reader';

/** Turns a request into a run. All that can be wrong with it shows here, before any money is spent. */
@Injectable()
export class Submissions {
  constructor(
    private readonly settings: Settings,
    private readonly runs: Runs,
    private readonly priorities: Priorities,
    private readonly workers: Workers,
    private readonly coordinator: Coordinator,
    private readonly projects: ProjectReader,
    private readonly made: MadeRepositories,
    private readonly repositories: Repositories,
  ) {}

  /** Gives the run's id. */
  submit(input: RunInput, idempotencyKey: string | null, actor: string): Promise<string | Refusal> {
    return this.create(input, idempotencyKey, actor).catch((error: unknown) => {
      if (!(error instanceof RepositoryError)) throw error;
      return invalid(error.field, error.message);
    });
  }

  private async create(
    input: RunInput,
    idempotencyKey: string | null,
    actor: string,
  ): Promise<string | Refusal> {
    const request = { idempotencyKey, requestHash: hashOf(input) };
    const earlier = await this.earlier(request);
    if (earlier) return earlier;

    const { prompt, repo, ref, upload, budgetUsd, budgetMinutes, ...options } = input;
    const { ceilings, ladder, scoring } = this.settings.config;
    const budget = openingBudget({ budgetUsd, budgetMinutes }, ceilings);
    if ('refused' in budget) return budget;
    const unknown = checkPriority(options.priority, await this.priorities.list());
    if (unknown) return unknown;
    const unfit = await this.unfitness();
    if (unfit) return unfit;

    const id = randomUUID();
    const imported = upload
      ? await this.repositories.importUpload(upload, { repo, ref })
      : await this.import(id, repo, ref);
    const { project, notices } = await this.projects.read(id, imported, upload);
    imported.notices.push(...notices);

    const spec = { id, prompt, ...imported, project, options, ladder, scoring };
    const decided = createRun(spec, budget, Date.now(), actor);
    if (await this.coordinator.create(decided, request)) return id;
    // A request with the same key got there first.
    return this.create(input, idempotencyKey, actor);
  }

  private async earlier(request: RunRequestKey): Promise<string | Refusal | null> {
    const run =
      request.idempotencyKey === null ? null : await this.runs.withKey(request.idempotencyKey);
    if (!run) return null;
    if (run.requestHash === request.requestHash) return run.id;
    return {
      refused: 'wrong-state',
      field: 'Idempotency-Key',
      message: `It was used for run ${run.id}, with a different body. Use a new key.`,
    };
  }

  private async unfitness(): Promise<Refusal | null> {
    const obstacles = obstaclesTo(this.settings.config.ladder, await this.workers.attestations());
    return obstacles.length === 0
      ? null
      : { refused: 'wrong-state', message: obstacles.join('\n') };
  }

  private async import(runId: string, repo?: string, ref?: string): Promise<ImportedRepository> {
    if (repo !== undefined) return this.repositories.import({ repo, ref });
    if (ref !== undefined) {
      throw new RepositoryError('ref', 'It needs a repo. Give one, or leave ref out.');
    }
    // The caller may be on another machine, and another gateway may deliver.
    if (this.settings.repositoryAccess.allowedRoots) return this.repositories.importNothing(runId);
    return this.made.whileEmpty(runId, (path) => this.repositories.import({ repo: path }));
  }
}

/** Of the request without its secrets, which could be guessed at from a stored hash. */
function hashOf(input: RunInput): string {
  const repo = input.repo && withoutLogin(input.repo);
  const upload = input.upload && { ...input.upload, files: [] };
  return createHash('sha256')
    .update(JSON.stringify({ ...input, repo, upload }))
    .digest('hex');
}
