import {
  counted,
  formatUsd,
  IMPACT_WORDS,
  isOverBudget,
  type NodeVersion,
  type NodeView,
  type RunView,
} from '@echelon/domain';
import { block, type Page, paragraphs } from './page';
import { duration, oneLine } from './text';

type Risk = NonNullable<NodeVersion['plan']>['risks'][number];

/** The whole tree, with all that a person needs in order to approve it. */
export function planText(view: RunView, versions: NodeVersion[], page: Page): string {
  const byId = new Map(versions.map((version) => [version.id, version]));
  // The two were read one after the other, so a node may be missing from either.
  const nodes = view.nodes.flatMap((node) => {
    const version = byId.get(node.id);
    return version ? nodeText(node, version, page) : [];
  });
  return paragraphs(...nodes, forecast(view, page));
}

export function gateList({
  checks,
  reviewTier,
  showcase,
  approval,
}: NodeVersion['gates']): string[] {
  return [
    ...checks.map((check) => `check \`${check}\``),
    reviewTier !== null && `review by ${reviewTier}`,
    showcase !== null && `${showcase.kind} preview`,
    approval && 'your approval',
  ].filter((gate) => gate !== false);
}

export function riskText({ description, probe, finding }: Risk, index: number): string {
  const risk = `Risk ${index} (${probe ?? 'routine'}): ${description}`;
  if (!finding) return probe ? `${risk}\nNo finding.` : risk;
  const sources = finding.sources.length > 0 ? `\nSources: ${finding.sources.join(', ')}` : '';
  return `${risk}\nFinding (${IMPACT_WORDS[finding.impact]}): ${finding.report}${sources}`;
}

function nodeText(node: NodeView, version: NodeVersion, page: Page): string {
  const { paint } = page;
  const { brief, owns, plan, preview, gates } = version;
  const indent = '  '.repeat(node.id.split('/').length - 1);
  const facts = [
    node.id,
    node.version > 1 && `v${node.version}`,
    node.tier,
    node.status !== 'pending' && node.status,
    node.forecast.costUsd > 0 && `about ${formatUsd(node.forecast.costUsd)}`,
  ].filter(Boolean);
  const field = (label: string, text: string | undefined): string[] => {
    if (!text) return [];
    const lead = `${indent}  ${label.padEnd(9)}`;
    return [paint('dim', lead) + block(page, text, ' '.repeat(lead.length)).trimStart()];
  };

  return [
    `${indent}${paint('bold', oneLine(node.title))}  ${paint('cyan', oneLine(facts.join(' · ')))}`,
    ...field(node.kind === 'root' ? 'Goal' : 'Brief', brief),
    ...field('Plan', plan?.summary),
    ...field('Owns', node.kind === 'root' ? '' : owns.join(', ')),
    ...field('After', node.dependsOn.join(', ')),
    ...field('Risks', plan?.risks.map(riskText).join('\n')),
    ...field('Gates', gateList(gates).join(', ')),
    ...field('Preview', preview ? `[${preview.tag}]\n${preview.text}` : ''),
  ].join('\n');
}

function forecast(view: RunView, { paint }: Page): string {
  const { forecastUsd, budgetUsd, budgetMinutes, spentUsd, nodes } = view;
  if (forecastUsd === null) return 'There is no plan yet.';
  const leaves = nodes.filter(({ kind }) => kind === 'leaf').length;
  const time = duration(nodes[0]?.forecast.minutes ?? 0);
  const budget = [
    budgetUsd !== null && formatUsd(budgetUsd),
    budgetMinutes !== null && duration(budgetMinutes),
  ].filter(Boolean);

  return [
    `${paint('bold', 'Forecast')}  ${formatUsd(forecastUsd)} and ${time}, for ${counted(leaves, 'leaf', 'leaves')}`,
    `${paint('bold', 'Budget')}    ${budget.join(' and ') || 'no limit'}; ${formatUsd(spentUsd)} spent so far`,
    ...(isOverBudget(view)
      ? [paint('yellow', 'The forecast is over the budget. The run pauses when it reaches that.')]
      : []),
  ].join('\n');
}
