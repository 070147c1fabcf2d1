// The recipe is built as the check of the agent's answer. So a failed build goes back to the agent
// like any invalid answer: stored in its conversation, bounded, and never bought twice.
import { listSome, type Mask, type Outcome, type Recipe, recipeSchema } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { type Artifact, Artifacts, Steps } from '@echelon/store';
import {
  goalSections,
  joined,
  RepositoryNotes,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Sandbox, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { Bench } from './bench';
import { build } from './build';
import { BuildFailure } from './build-failure';
import { buildFailed, SHOWCASE_PROMPT, showcaseBrief } from './showcase.prompt';

const MAX_DIFF_BYTES = 30_000;

type Verdict = Extract<Outcome, { type: 'showcased' | 'not-showcased' }>;

@Injectable()
export class ShowcaseHandler implements StepHandler<'showcase'> {
  readonly kind = 'showcase';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly workspaces: Workspaces,
    private readonly sandbox: Sandbox,
    private readonly artifacts: Artifacts,
    private readonly steps: Steps,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'showcase'>): Promise<Outcome> {
    const { task } = step;
    // A broken sandbox fails every command, and that must not be held against the work.
    const problem = await this.sandbox.problem();
    if (problem) return { type: 'halted', reason: problem };

    let verdict: Verdict | undefined;
    const check = async (recipe: Recipe): Promise<string[]> => {
      verdict = await this.attempt(step, recipe);
      if (verdict.type === 'showcased' || faultIn(recipe)) return [];
      return [buildFailed(verdict.failure, (await this.steps.log(task.id)) ?? '')];
    };
    const range = await this.workspaces.diff(task.start, task.head, MAX_DIFF_BYTES);
    const asked = await step.ask({
      system: [await this.notes.of(task.base), SHOWCASE_PROMPT, goalSections(task)],
      brief: showcaseBrief(task, range),
      workspace: { open: step.workspace(task.head), writable: true },
      answer: { schema: recipeSchema(task.request.kind), check },
      maxTurns: 40,
    });
    if (asked.type === 'answered') return verdict as Verdict;

    // The attempt is lost only if a build has failed. An agent that never got that far says
    // nothing about the work.
    const isSpent = asked.type === 'failed' && !asked.byProvider;
    if (!isSpent || (await this.steps.log(task.id)) === null) return asked;
    return verdict ?? { type: 'not-showcased', failure: 'Its preview could not be built.' };
  }

  /** Builds in a workspace that no agent has touched, and stores the log and any files. */
  private async attempt(step: StepContext<'showcase'>, recipe: Recipe): Promise<Verdict> {
    const { task, lease, signal } = step;
    const workspace = await step.workspace(task.head)();
    const { commandSeconds } = this.settings.config.timeouts;
    const bench = new Bench(workspace, commandSeconds, signal);
    const fault = faultIn(recipe);
    try {
      const built = await step.holding(task.resources, () =>
        build(recipe, task.project.setup ?? [], bench),
      );
      const { launch = null } = built;
      const files = built.files.map((file) => withoutSecrets(file, workspace.mask));
      const changed = await workspace.putBackTracked();
      await this.artifacts.save(lease, { revision: task.head, launch }, files);
      bench.note(`[files stored: ${files.length}]`);
      await this.steps.saveLog(lease, bench.log);

      const { kind, title } = recipe;
      const instructions = joined(
        recipe.instructions,
        fault && `It was built, but its agent found fault with the work: ${fault}`,
        changed.length > 0 && `Building it changed committed files: ${listSome(changed, 5)}.`,
      );
      const showcase = { kind, stepId: task.id, commit: workspace.commit, title, instructions };
      return { type: 'showcased', showcase };
    } catch (error) {
      if (!(error instanceof BuildFailure)) throw error;
      bench.note(`[${error.message}]`);
      await this.steps.saveLog(lease, bench.log);
      const failure = joined(`Its preview could not be built. ${error.message}`, fault);
      return { type: 'not-showcased', failure };
    } finally {
      await workspace.release();
    }
  }
}

/** A bundler may have written a variable into what it built. */
function withoutSecrets(file: Artifact, mask: Mask): Artifact {
  const text = file.bytes.toString();
  return mask.find(text) === null ? file : { ...file, bytes: Buffer.from(mask.hide(text)) };
}

function faultIn(recipe: Recipe): string | undefined {
  return recipe.kind === 'slideshow' ? undefined : recipe.fault;
}
