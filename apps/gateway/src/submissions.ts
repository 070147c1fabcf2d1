import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  checkPriority,
  createRun,
  openingBudget,
  type Project,
  type Refusal,
  type RunInput,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Packs, Priorities, type RunRequestKey, Runs, Workers } from '@echelon/store';
import { type ImportedRepository, Repositories, RepositoryError } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Coordinator } from './coordinator/coordinator';
import { ProjectReader } from './project-reader';

/** Turns a request into a run. All that can be wrong with it shows here, before any money is spent. */
@Injectable()
export class Submissions {
  private readonly repositories: Repositories;

  constructor(
    private readonly settings: Settings,
    private readonly runs: Runs,
    private readonly priorities: Priorities,
    private readonly workers: Workers,
    private readonly coordinator: Coordinator,
    private readonly projects: ProjectReader,
    store: Packs,
  ) {
    this.repositories = new Repositories({ dir: join(settings.dataDir, 'imports'), store });
  }

  /** Gives the run's id. */
  async submit(input: RunInput, idempotencyKey: string | null): Promise<string | Refusal> {
    const requestHash = createHash('sha256').update(JSON.stringify(input)).digest('hex');
    const request = { idempotencyKey, requestHash };
    const earlier = await this.earlier(request);
    if (earlier) return earlier;

    const { prompt, repo, ref, budgetUsd, budgetMinutes, ...options } = input;
    const { ceilings, ladder, scoring } = this.settings.config;
    const budget = openingBudget({ budgetUsd, budgetMinutes }, ceilings);
    if ('refused' in budget) return budget;
    const unknown = checkPriority(options.priority, await this.priorities.list());
    if (unknown) return unknown;
    const unfit = await this.unfitness();
    if (unfit) return unfit;

    const id = randomUUID();
    const imported = await this.import(id, repo, ref);
    if ('refused' in imported) return imported;

    const spec = { id, prompt, ...imported, options, ladder, scoring };
    const decided = createRun(spec, budget, Date.now());
    if (await this.coordinator.create(decided, request)) return id;
    // A request with the same key got there first.
    return this.submit(input, idempotencyKey);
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

  // A service with no worker at all may be about to start, so its steps can wait in their queue.
  private async unfitness(): Promise<Refusal | null> {
    const live = await this.workers.live();
    const fit = new Set(
      live.filter(({ problems }) => problems.length === 0).map(({ service }) => service),
    );
    const problems = new Set(
      live.flatMap(({ service, problems }) => (fit.has(service) ? [] : problems)),
    );
    return problems.size === 0
      ? null
      : { refused: 'wrong-state', message: [...problems].join('\n') };
  }

  private async import(
    runId: string,
    repo?: string,
    ref?: string,
  ): Promise<(ImportedRepository & { project: Project }) | Refusal> {
    if (repo === undefined && ref !== undefined) {
      return {
        refused: 'invalid',
        field: 'ref',
        message: 'It needs a repo. Give one, or leave ref out.',
      };
    }
    try {
      const path = repo ?? join(this.settings.dataDir, 'repositories', runId);
      if (repo === undefined) await this.repositories.createEmpty(path);
      const imported = await this.repositories.import({ repo: path, ref });
      const { project, notices } = await this.projects.read(runId, imported);
      return { ...imported, project, notices: [...imported.notices, ...notices] };
    } catch (error) {
      if (!(error instanceof RepositoryError)) throw error;
      return { refused: 'invalid', field: error.field, message: error.message };
    }
  }
}
