import { isStanding, type Scores } from '@echelon/domain';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { AttentionCard } from '../attention/card';
import { RunCalls } from '../calls/run-calls';
import { Frame } from '../previews/frame';
import { usePreviewLinks } from '../previews/links';
import { CostByTier } from '../run/cost-by-tier';
import { useRun } from '../run/live-run';
import { ListSection, Meter, Section } from '../ui/parts';
import { Prose } from '../ui/prose';
import { Empty, Notice } from '../ui/states';
import { Branch } from './branch';
import { PartialWork } from './partial';
import { PullRequestCard } from './pull-request';

const SCORES: Record<keyof Scores, string> = {
  delegationRunScore: 'Overall',
  pocJudgment: 'Choice of probes',
  planSolidity: 'Plan solidity',
  estimateAccuracy: 'Estimate accuracy',
  tierFit: 'Tier fit',
  humanPoll: 'Your ratings',
};

export function Result(): ReactNode {
  const { run, view } = useRun();
  const slideshow = usePreviewLinks().data?.find(({ source }) => source === 'run');
  const poll = view.attention.find(({ kind }) => kind === 'poll');
  if (!run.end && !run.delivery && !view.isExportable && !view.partial && !view.pullRequest) {
    return (
      <Empty icon={GitBranch} title="No branch yet">
        <p>
          The branch, its slideshow and the scores appear here once the root has passed its gates.
        </p>
      </Empty>
    );
  }

  return (
    <div className="scroll padded">
      <div className="result">
        <div className="sections">
          <PartialWork />
          {run.delivery ? (
            <Branch {...run.delivery} />
          ) : (
            <Empty icon={GitBranch} title={run.end ? 'No branch was delivered' : 'No branch yet'} />
          )}
          <PullRequestCard />
          {[
            ...view.caveats,
            ...view.skipped.map(({ title, reason }) => `Not done: ${title}. ${reason}`),
          ].map((text, index) => (
            <Notice key={index} tone="warning">
              <Prose text={text} />
            </Notice>
          ))}
          {view.notices.map((notice) => (
            <Notice key={notice}>{notice}</Notice>
          ))}
          <ListSection
            title="Stations' own branches"
            items={view.branches.map(({ branch }) => `\`${branch}\``)}
          />
          <RunCalls title="Decided for you" isWanted={isStanding} showsNode />
          {run.delivery && slideshow && <Frame link={slideshow} />}
        </div>
        <div className="sections">
          {poll && <AttentionCard item={poll} />}
          {view.scores && <ScoreTable scores={view.scores} />}
          <CostByTier />
          <ListSection
            title="Tiers that did not fit"
            items={view.misfits.map(
              ({ nodeId, fit, reason }) => `\`${nodeId}\` was ${fit.replace('-', ' ')}. ${reason}`,
            )}
          />
          <ListSection title="Done when" items={view.criteria} />
        </div>
      </div>
    </div>
  );
}

function ScoreTable({ scores }: { scores: Scores }): ReactNode {
  return (
    <Section title="Scores">
      {(Object.keys(SCORES) as (keyof Scores)[]).map((name) => (
        <div key={name} className="share" role="group" aria-label={SCORES[name]}>
          {name === 'delegationRunScore' ? <b>{SCORES[name]}</b> : <span>{SCORES[name]}</span>}
          <Meter share={scores[name] ?? 0} />
          <span className="figure">
            {scores[name]?.toFixed(2) ?? <span className="muted">no data</span>}
          </span>
        </div>
      ))}
    </Section>
  );
}
