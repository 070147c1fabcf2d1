// The root's slideshow. It is built from the run's facts alone, at any moment of the run.
import { formatUsd, type Nanos, toUsd } from '../money';
import { leavesOf, publicId } from '../plan/seams';
import type { Diffstat } from '../revision';
import { type Node, tierOf } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { runStatus } from '../run/status';
import { subtreeOf } from '../run/tree';
import { clip, counted, formatPercent } from '../text';
import { caveatsOf } from '../view/caveats';
import { omissionsOf, passesOf } from './evidence';
import type { Slide } from './slide';

const MAX_ROWS = 200;

/** What the events do not hold. */
interface Totals {
  /** Null while the work does not assemble. */
  diffstat: Diffstat | null;
  spentByTier: Record<string, Nanos>;
}

export function runTitle({ goal, prompt }: Run): string {
  return goal?.title ?? clip(prompt, 100);
}

export function runSlides(run: Run, { diffstat, spentByTier }: Totals): Slide[] {
  const nodes = subtreeOf(run, nodeOf(run, ROOT));
  return [
    goalSlide(run),
    ...(run.goal?.criteria ?? []).map((_, index) => criterionSlide(run, nodes, index)),
    treeSlide(run, nodes),
    changesSlide(run, diffstat),
    costSlide(run, spentByTier),
    omissionsSlide(run),
  ];
}

function goalSlide(run: Run): Slide {
  const { goal, prompt, delivery } = run;
  const status = runStatus(run);
  const isDelivered = status === 'succeeded' && delivery;
  return {
    label: isDelivered ? `Goal · delivered as ${delivery.branch}` : 'Goal',
    title: runTitle(run),
    text: goal?.brief ?? prompt,
    ...(!isDelivered && { warning: `This work is not delivered. The run's status: ${status}.` }),
    bullets: goal?.assumptions.map((assumption) => `Assumed: ${assumption}`),
  };
}

function criterionSlide(run: Run, nodes: Node[], index: number): Slide {
  const criteria = run.goal?.criteria ?? [];
  const root = nodeOf(run, ROOT);
  const covering = nodes.filter((node) => node !== root && node.covers.includes(index + 1));
  const rowOf = (node: Node): string[] => [
    node === root ? 'The whole run' : `${node.title}\n${publicId(node.id)}`,
    stateOf(node),
    passesOf(run, node).join('\n') || (node.kind === 'leaf' ? 'None' : 'None of its own'),
  ];
  const witnesses = [...covering, ...(passesOf(run, root).length > 0 ? [root] : [])];
  return {
    label: `Acceptance criterion ${index + 1} of ${criteria.length}`,
    title: criteria[index] ?? '',
    warning: gapIn(run, covering),
    table: tableOf(['Work', 'State', 'Gates passed'], witnesses.map(rowOf)),
  };
}

function gapIn(run: Run, covering: Node[]): string | undefined {
  const hasPassed = (node: Node): boolean => passesOf(run, node).length > 0;
  if (!covering.some(hasPassed)) {
    const why =
      covering.length === 0
        ? 'No task was planned to meet this criterion.'
        : 'No task that was planned to meet this criterion has passed a gate of its own.';
    return hasPassed(nodeOf(run, ROOT))
      ? `No evidence of its own. ${why} Only the gates of the whole run bear on it.`
      : `No evidence. ${why}`;
  }
  const open = covering.filter(({ phase }) => phase !== 'done').length;
  return open > 0
    ? `The evidence is incomplete. Tasks not done: ${open} of ${covering.length}.`
    : undefined;
}

function treeSlide(run: Run, nodes: Node[]): Slide {
  const leaves = leavesOf(run);
  const done = leaves.filter(({ phase }) => phase === 'done');
  const rows = nodes.map((node) => [
    `${node.depth > 0 ? `${'\u2003'.repeat(node.depth - 1)}└ ` : ''}${node.title}`,
    tierOf(node),
    stateOf(node),
    String(node.version),
    String(node.attempt),
  ]);
  return {
    label: 'Tree',
    title: `Leaves done: ${done.length} of ${leaves.length}`,
    table: tableOf(['Task', 'Tier', 'State', 'Version', 'Attempt'], rows),
  };
}

function changesSlide(run: Run, diffstat: Diffstat | null): Slide {
  const label = runStatus(run) === 'succeeded' ? 'Changes' : 'Changes so far';
  if (!diffstat) {
    return {
      label,
      title: 'Not known yet',
      text: 'Work that others build on is being done again.',
    };
  }
  const { files, fileCount, added, removed } = diffstat;
  const rows = files.map((file) =>
    file.added === null
      ? [file.path, 'binary', '']
      : [file.path, `+${file.added}`, `−${file.removed}`],
  );
  return {
    label,
    title: `${counted(fileCount, 'file')} changed, +${added} −${removed}`,
    table: tableOf(['File', 'Added', 'Removed'], rows, fileCount),
  };
}

function costSlide({ ladder, budget }: Run, spentByTier: Totals['spentByTier']): Slide {
  const total = Object.values(spentByTier).reduce((sum, nanos) => sum + nanos, 0);
  const rows = ladder.tiers.map((tier) => {
    const nanos = spentByTier[tier] ?? 0;
    return [tier, formatUsd(toUsd(nanos)), formatPercent(nanos / (total || 1))];
  });
  const limit = budget.usd === null ? '' : ` of ${formatUsd(budget.usd)}`;
  return {
    label: 'Cost',
    title: `${formatUsd(toUsd(total))} spent${limit}`,
    table: tableOf(['Tier', 'Spent', 'Share'], rows),
  };
}

function omissionsSlide(run: Run): Slide {
  const rows = omissionsOf(run).map(({ nodeId, what, why }) => [nodeId, what, clip(why, 500)]);
  const caveats = caveatsOf(run);
  return {
    label: 'Skipped or waived',
    title:
      rows.length + caveats.length === 0 ? 'Nothing was skipped or waived' : 'Before you trust it',
    bullets: caveats,
    table: tableOf(['Node', 'What', 'Why'], rows),
  };
}

function stateOf({ phase }: Node): string {
  return phase === 'active' ? 'not done' : phase;
}

function tableOf(columns: string[], rows: string[][], total = rows.length): Slide['table'] {
  if (rows.length === 0) return undefined;
  const shown = rows.slice(0, MAX_ROWS);
  const rest = total - shown.length;
  return { columns, rows: rest > 0 ? [...shown, [`and ${rest} more`]] : shown };
}
