import { createHash, randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import {
  checkPriority,
  createRun,
  type Identity,
  type ImportedRepository,
  invalid,
  obstaclesTo,
  openingBudget,
  promptWithIssue,
  type Refusal,
  type RunInput,
  type RunSpec,
  whyNot,
  wrongState,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Priorities, type RunRequestKey, Runs, Workers } from '@echelon/store';
import { Repositories, RepositoryError, withoutLogin } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Coordinator } from '../coordinator/coordinator';
import { Issues } from '../github/issues';
import { asProblem } from '../github/problem';
import { Targets } from '../github/targets';
import { ProblemError } from '../http/problems';
import { MadeRepositories } from './made-repositories';
import { Pace } from './pace';
import { ProjectReader } from './project-reader';

const PATIENCE_MS = 500;

/** Turns a request into a run. All that can be wrong with it shows here, before any money is spent. */
@Injectable()
export class Submissions {
  /** Each starts git a dozen times, and a hundred at once would leave readers no processor. */
  private readonly pace = new Pace(Math.ceil(availableParallelism() / 2), PATIENCE_MS);

  constructor(
    private readonly settings: Settings,
    private readonly runs: Runs,
    private readonly priorities: Priorities,
    private readonly workers: Workers,
    private readonly coordinator: Coordinator,
    private readonly projects: ProjectReader,
    private readonly made: MadeRepositories,
    private readonly repositories: Repositories,
    private readonly issues: Issues,
    private readonly targets: Targets,
  ) {}

  /** Gives the run's id. */
  submit(
    input: RunInput,
    idempotencyKey: string | null,
    caller: Identity,
  ): Promise<string | Refusal> {
    return this.create(input, idempotencyKey, caller).catch((error: unknown) => {
      if (!(error instanceof RepositoryError)) throw error;
      return invalid(error.field, error.message);
    });
  }

  private async create(
    input: RunInput,
    idempotencyKey: string | null,
    caller: Identity,
  ): Promise<string | Refusal> {
    const mayNotPush = input.pullRequest && whyNot(caller, 'full');
    if (mayNotPush) throw new ProblemError(403, `Only a person approves a push. ${mayNotPush}`);
    const request = { idempotencyKey, requestHash: hashOf(input) };
    const earlier = await this.earlier(request);
    if (earlier) return earlier;

    const { prompt, issue, pullRequest, repo, ref, upload, budgetUsd, budgetMinutes, ...options } =
      input;
    const { ceilings, ladder, scoring } = this.settings.config;
    const budget = openingBudget({ budgetUsd, budgetMinutes }, ceilings);
    if ('refused' in budget) return budget;
    const priorities = await this.priorities.list();
    const unknown = checkPriority(options.priority, priorities);
    if (unknown) return unknown;
    const unfit = await this.unfitness();
    if (unfit) return unfit;

    const asked = await this.withIssue(prompt, issue, caller);
    const id = randomUUID();
    const { imported, project, notices } = await this.pace.run(async () => {
      const imported = upload
        ? await this.repositories.importUpload(upload, { repo, ref })
        : await this.import(id, repo, ref);
      return { imported, ...(await this.projects.read(id, imported, upload)) };
    });
    imported.notices.push(...notices, ...asked.notices);
    const target = pullRequest
      ? await this.targets.find(imported, true).catch(asProblem('pullRequest'))
      : undefined;

    const spec = { id, ...asked, ...imported, project, options, ladder, scoring };
    const decided = createRun(
      spec,
      budget,
      { now: Date.now(), actor: caller.name, priorities },
      target,
    );
    if (await this.coordinator.create(decided, request)) return id;
    // A request with the same key got there first.
    return this.create(input, idempotencyKey, caller);
  }

  private async withIssue(
    prompt: string,
    address: string | undefined,
    { scope }: Identity,
  ): Promise<Pick<RunSpec, 'prompt' | 'issue' | 'notices'>> {
    if (address === undefined) return { prompt, notices: [] };
    const issue = await this.issues.read(address, scope === 'full').catch(asProblem('issue'));
    return { ...promptWithIssue(prompt, issue), issue: issue.url };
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
    return obstacles.length === 0 ? null : wrongState(obstacles.join('\n'));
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
  const upload = input.upload && { ...input.upload, remote: undefined, files: [] };
  return createHash('sha256')
    .update(JSON.stringify({ ...input, repo, upload }))
    .digest('hex');
}
