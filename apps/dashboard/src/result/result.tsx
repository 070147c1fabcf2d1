import { counted, type Diffstat, isStanding, type Scores } from '@echelon/domain';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { AttentionCard } from '../attention/card';
import { RunCalls } from '../calls/run-calls';
import { CostByTier } from '../run/cost-bar';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { useClient } from '../shell/session';
import { Copyable, LineCounts, ListSection, Section, Some } from '../ui/parts';
import { Prose } from '../ui/prose';
import { Empty, Notice } from '../ui/states';
import { BundleButton } from './bundle-button';
import { PartialWork } from './partial';
import { PullRequestCard } from './pull-request';
import { Frame, usePreviews } from './previews';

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
  const slideshow = usePreviews().data?.find(({ source }) => source === 'run');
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

function Branch({
  branch,
  commit,
  diffstat,
}: {
  branch: string;
  commit: string;
  diffstat: Diffstat;
}): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const place = usePlace();

  return (
    <section className="card stack" aria-label="Branch">
      <div className="heading wrapping">
        <h2 className="actions">
          <GitBranch />{' '}
          {run.end?.status === 'succeeded' ? 'Your branch is ready' : 'The latest delivery'}
          <code className="muted">{commit.slice(0, 7)}</code>
        </h2>
        <div className="actions">
          <BundleButton name={run.id} load={() => client.bundle(run.id)} />
          <Link className="button" href={place.href({ view: 'changes' })}>
            Whole diff
          </Link>
        </div>
      </div>
      <Copyable text={branch} label="Copy the branch's name" />
      <p className="muted">
        {run.isLocal
          ? `It is in ${run.repo}.`
          : `${run.pullRequest ? '' : 'Nothing was pushed. '}Run "echelon fetch ${run.id}" in a clone, or download the bundle.`}{' '}
        {counted(diffstat.fileCount, 'file')} changed <LineCounts {...diffstat} />
      </p>
      <div className="file-list">
        <Some items={diffstat.files} page={8}>
          {({ path, added, removed }) => (
            <div key={path} className="heading">
              <code className="clip">{path}</code>
              {added === null || removed === null ? (
                <span className="muted">binary</span>
              ) : (
                <LineCounts added={added} removed={removed} />
              )}
            </div>
          )}
        </Some>
      </div>
    </section>
  );
}

function ScoreTable({ scores }: { scores: Scores }): ReactNode {
  return (
    <Section title="Scores">
      {(Object.keys(SCORES) as (keyof Scores)[]).map((name) => (
        <div key={name} className="share" role="group" aria-label={SCORES[name]}>
          {name === 'delegationRunScore' ? <b>{SCORES[name]}</b> : <span>{SCORES[name]}</span>}
          <span className="meter">
            <i className="filled" style={{ width: `${100 * (scores[name] ?? 0)}%` }} />
          </span>
          <span className="figure">
            {scores[name]?.toFixed(2) ?? <span className="muted">no data</span>}
          </span>
        </div>
      ))}
    </Section>
  );
}
