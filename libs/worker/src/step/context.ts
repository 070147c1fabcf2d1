import { Agent, type AgentJob, type Tool } from '@echelon/agent';
import type { ChangeId, Revision, Setback, Step, StepKind, Task } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import type { Lease } from '@echelon/store';
import { AwakeTimer, type ProjectWorkspace } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { agentOptionsOf } from '../from-settings';
import { log } from '../log';
import { equipped, projectOf, type RoleWorkspace } from './equipment';
import { JournalStores, StepJournal } from './journal';
import { Projects } from './projects';
import { Resources } from './resources';

const DEFAULT_MAX_TOKENS = 16_000;

/** What every step of this process works with. */
@Injectable()
export class Toolbox {
  readonly agent: Agent;

  constructor(
    readonly settings: Settings,
    readonly projects: Projects,
    readonly resources: Resources,
    readonly stores: JournalStores,
  ) {
    this.agent = new Agent(agentOptionsOf(settings));
  }
}

/** A role: a prompt, a tool set and the shape of its answer. */
export interface Role<Answer> extends Pick<
  AgentJob<Answer>,
  'system' | 'brief' | 'followUp' | 'topic' | 'answer' | 'maxTurns' | 'webSearch' | 'onDraft'
> {
  /** Left out, it has no tools. */
  workspace?: RoleWorkspace;
  /** Beside the workspace's. */
  tools?: Tool[];
  maxTokens?: number;
  /** For a role that must not hold others up. */
  deadlineMs?: number;
}

/** An agent that the step's own sends out. It has a conversation and a tier of its own. */
export interface Scout {
  conversation: string;
  tier: string;
}

export type Asked<Answer> =
  | { type: 'answered'; answer: Answer }
  | (Setback & { /** The model is not to blame. */ byProvider?: boolean });

/** A claimed step, as its handler sees it. */
export class StepContext<Kind extends StepKind = StepKind> {
  /** Its lines name the run, the node and the step. */
  readonly log: Logger;
  private readonly controller = new AbortController();
  private readonly opened: Promise<ProjectWorkspace | null>[] = [];
  private readonly journals: StepJournal[] = [];

  constructor(
    readonly task: Task<Kind>,
    readonly lease: Lease,
    private readonly toolbox: Toolbox,
  ) {
    const { runId: run, nodeId: node, id: step, kind, tier } = task;
    this.log = log.child({ run, node, step, kind, tier });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /**
   * A workspace that is checked out when first asked for, and released when the step ends. `draft`
   * is laid over it as uncommitted work. The project's setup waits for the first command.
   */
  workspace(revision: Revision, draft: ChangeId | null = null): () => Promise<ProjectWorkspace> {
    const open = (): Promise<ProjectWorkspace> => {
      const opening = this.toolbox.projects.open(
        revision,
        projectOf(this.task as Task),
        this.signal,
      );
      const ready = opening.then(async (workspace) => {
        if (draft !== null) await workspace.restore(draft);
        return workspace;
      });
      // Released only once it is at rest, even if the draft did not apply.
      this.opened.push(ready.catch(() => opening).catch(() => null));
      return ready;
    };
    let workspace: Promise<ProjectWorkspace> | undefined;
    return () => (workspace ??= open());
  }

  /** Waits until no other step of this worker has any of these resources, and keeps them meanwhile. */
  holding<Result>(resources: string[], work: () => Promise<Result>): Promise<Result> {
    return this.toolbox.resources.holding(resources, this.signal, work);
  }

  /** Runs an agent at the step's tier, metered, from wherever its conversation was left. */
  async ask<Answer>(role: Role<Answer>, scout?: Scout): Promise<Asked<Answer>> {
    const { agent, settings } = this.toolbox;
    const { task } = this;
    const { conversation, tier: label } = scout ?? task;
    const journal = new StepJournal(this.lease, conversation, this.toolbox.stores, this.log);
    this.journals.push(journal);
    const { workspace, tools = [], deadlineMs, maxTokens = DEFAULT_MAX_TOKENS, ...prompt } = role;

    const tier = settings.config.tiers.find((each) => each.label === label);
    if (!tier) throw new Error(`This worker's config has no tier "${label}".`);

    const timeoutMs = settings.config.timeouts.commandSeconds * 1000;
    const deadline = new AbortController();
    const timer =
      deadlineMs === undefined ? null : new AwakeTimer(deadlineMs, () => deadline.abort());
    const equipment =
      workspace && equipped(prompt, workspace, { project: projectOf(task as Task), timeoutMs });
    try {
      const result = await agent.run({
        ...prompt,
        ...equipment,
        round: task.round,
        tools: [...(equipment?.tools ?? []), ...tools],
        tier,
        maxTokens,
        headers: {
          ...headersFor(
            task.kind === 'seams' ? { ...task, ...(task as Task<'seams'>).lead } : task,
          ),
          ...(scout && { 'x-echelon-role': 'scout' }),
        },
        journal,
        signal: AbortSignal.any([this.signal, deadline.signal]),
      });
      if (result.type === 'refused') return journal.refusal;
      return result.type === 'unavailable' ? { ...result, progressed: journal.progressed } : result;
    } catch (error) {
      if (deadline.signal.aborted) return { type: 'failed', reason: 'It ran out of time.' };
      throw error;
    } finally {
      timer?.clear();
    }
  }

  abort(): void {
    this.controller.abort();
  }

  async betweenCalls(): Promise<void> {
    await Promise.all(this.journals.map((journal) => journal.settled));
  }

  async release(): Promise<void> {
    for (const workspace of await Promise.all(this.opened)) {
      await workspace
        ?.release()
        .catch((err: unknown) => this.log.warn({ err }, 'Could not release a workspace.'));
    }
  }
}

/** They let a proxy attribute each call's cost. */
function headersFor({
  runId,
  nodeId,
  kind,
  version,
  attempt,
  risk,
}: Step & { runId: string }): Record<string, string> {
  return {
    'x-echelon-run': runId,
    'x-echelon-node': nodeId,
    'x-echelon-step': kind,
    'x-echelon-version': String(version),
    'x-echelon-attempt': String(attempt),
    ...(risk !== undefined && { 'x-echelon-risk': String(risk) }),
  };
}
