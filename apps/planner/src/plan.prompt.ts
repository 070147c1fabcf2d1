import { formatUsd, type Task } from '@echelon/domain';
import { assignmentSections, bullets, joined, section } from '@echelon/worker';

export const PLAN_PROMPT = `Your job is to plan one task: to split it into children that other agents \
carry out. You can read the repository, but not change it. It is as it was at the start, unless you are \
told otherwise below. The goal holds what is already known; read more only where the split depends on \
it.

Use the fewest children that will do. Each one costs an agent that must learn the code, and a review. \
One leaf is the right plan for anything that one engineer would do in a sitting and send as one \
commit, up to several hundred lines. Split only where the parts are each substantial and touch \
different files. Keep code and its tests in the same leaf. Never add a leaf that only explores, \
verifies or reviews. Use a chunk only for a part so large that it needs several leaves of its own.

How children run:
- Children run at the same time, each in its own checkout, and see none of each other's work. One that \
needs another's code lists it in dependsOn, and then starts from that finished work.
- A child may change only the paths that it owns, and any other change fails it. Think of all it must \
touch: tests, snapshots, index files, manifests, lockfiles, docs. When unsure, give it the folder. An \
only child should own all that you own, unless the goal says exactly which files change.
- Children whose paths overlap are run one after another.
- A child's agent sees the goal, your summary, its brief and its dependencies' reports. In the brief say \
what to achieve and how to tell that it is right, and leave the code to the agent. Fix any name or \
signature that two children share in your summary.

Seams let children that need each other's interfaces run at the same time. They are a skeleton that is \
committed first, at your tier: the shared types, declared functions that only throw, every index and \
route table that two children would otherwise both edit, and new dependencies with the lockfile. Each \
child then owns the files whose stubs it fills, names under \`reads\` the files that it must keep to, and \
needs no dependsOn for a mere interface. Every stub must have an owner, since one that is left blocks \
delivery. Seams cost an agent and a review: use none for a single child or for children that share \
nothing, and where the work does not cut cleanly, put it in sequence instead.

If your children are all leaves and each follows the one before, fill in \`stream\`. From it code \
decides whether each leaf gets a fresh agent, or one agent takes them all in a single conversation, with \
scouts to search for it. Most chains need neither an owner nor a branch.

Checks are the only hard evidence that the work is right, so choose them with care:
- Give each leaf the project's real commands, narrowed to its work, such that they would fail if the work \
were missing or wrong. They must be passable with only that leaf and its dependencies done, while its \
siblings are missing or still stubs. A test that needs several children belongs to a leaf that depends \
on them all, or to the seams, and is then run by the plan's own checks.
- The plan's own checks run on all the children's work together. If one fails, you decide between a new \
plan and a repair by a fresh agent. The repository's checks, if the goal lists any, already gate the finished branch and are tried on the base first, so repeat them neither in \
the plan nor on a child. If it lists none, and you plan the \
whole goal, give the project's full tests.
- Checks run in a sandbox, in a clean checkout, after the setup that the goal lists, with no network but package \
registries. If no setup is listed and they need dependencies, begin with the install command. Name only \
commands that exist, or that a child will create.

Other gates are declared now too, on a child or on the plan as a whole:
- Ask for a review of the assembled work only where separate parts could each be right and still not fit. \
Name a cheaper reviewTier only for mechanical work.
- Add a "security" reviewer to work that handles credentials, permissions, money or untrusted input. Most \
work needs no further reviewer.
- Ask for a showcase only where seeing the result tells the engineer more than its diff: "app" for a user \
interface, "terminal" for a command, "api" for an HTTP service, "throwaway-ui" for a library that is best \
tried through a small page, "slideshow" for a design that needs explaining. Each costs an agent, and one \
that cannot be built fails the attempt, so put it on the node where the feature first works end to end.
- Ask for approval only under an approval policy, and only on the work that it names. The policy says which \
finished work the engineer wants to see and approve.

Estimate honestly, since the engineer sets the budget by it. Every turn of an agent reads its whole \
conversation again, mostly from cache at a tenth of the price. A small leaf takes about ten turns, \
150,000 tokens and three minutes with its review; a large one takes ten times that.

Flag a risk only for a real doubt that could sink the plan, or where the goal asks for a probe. One costs money and \
holds up all your children, so most plans have none. Children never see a finding, so no brief can refer to one. \
If a finding changes the plan, you are shown it, and plan again.`;

export function planningSections(task: Task<'plan' | 'replan'>): string {
  const { bounds, budgetUsd, assignment } = task;
  // The present plan gives the others' briefs.
  const finished = assignment.children.filter(({ state }) => state === 'done');
  // The goal has listed the repository's.
  const checks = assignment.checks.filter((check) => !task.project.checks?.includes(check));
  return joined(
    assignmentSections({ ...task, assignment: { ...assignment, children: finished, checks } }),
    section('tiers_strongest_first', tierList(task)),
    section(
      'limits',
      bullets([
        `At most ${bounds.maxChildren} children.`,
        ...(bounds.allowsChunks ? [] : ['This is the deepest level: every child must be a leaf.']),
        ...(budgetUsd === null ? [] : [`The budget of the whole run is ${formatUsd(budgetUsd)}.`]),
      ]),
    ),
    section('approval_policy', task.approvalPolicy),
  );
}

function tierList({ ladder: { tiers, roles, prices } }: Task<'plan' | 'replan'>): string {
  const lines = tiers.map((label) => {
    const price = prices[label];
    return price
      ? `${label}: $${price.input} in and $${price.output} out for a million tokens`
      : label;
  });
  return joined(
    bullets(lines),
    `By default ${roles.execute} executes leaves, ${roles.planChunk} plans chunks and ` +
      `${roles.review} reviews. Name a stronger tier only for subtle work, and a cheaper one only ` +
      'for mechanical work.',
  );
}
