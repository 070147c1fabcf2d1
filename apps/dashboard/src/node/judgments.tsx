import {
  isBlocking,
  type Judgment,
  judgmentsOf,
  type NodeVersion,
  ROOT,
  type Verdict,
} from '@echelon/domain';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { Fold, Section } from '../ui/parts';
import { Prose } from '../ui/prose';
import { Empty } from '../ui/states';
import { StatusIcon } from '../ui/status';
import { StepLog } from './step-log';

const NAMES = {
  check: 'Checks',
  review: 'Review',
  preview: 'Developer preview',
  approval: 'Approval',
};
const VERDICTS = {
  approve: 'approved',
  trivial: 'approved with a small fix',
  substantive: 'changes needed',
  'wrong-approach': 'wrong approach',
};

export function Judgments({ node }: { node: NodeVersion }): ReactNode {
  const { run, events } = useRun();
  const judgments = judgmentsOf(events, node.id).filter(({ version }) => version === node.version);
  const attempts = [...new Set(judgments.map(({ attempt }) => attempt))].reverse();
  const baseline = node.id === ROOT ? run.baseline : null;

  return (
    <div className="sections">
      {attempts.length === 0 && (
        <Empty icon={ShieldCheck} title="Nothing has been judged">
          <p>Check logs, audit findings and review verdicts appear here.</p>
        </Empty>
      )}
      {attempts.map((attempt) => (
        <Section key={attempt} title={`Attempt ${attempt}`}>
          {judgments
            .filter((each) => each.attempt === attempt)
            .map((judgment) => (
              <Entry key={judgment.seq} judgment={judgment} />
            ))}
        </Section>
      ))}
      {baseline && (
        <Fold summary="The checks on the base, before any change">
          <StepLog stepId={baseline.stepId} />
        </Fold>
      )}
    </div>
  );
}

function Entry({
  judgment: { gate, isPassed, text, logId, verdict },
}: {
  judgment: Judgment;
}): ReactNode {
  return (
    <div className="card stack tight">
      <div className="actions">
        <StatusIcon status={isPassed ? 'done' : 'failed'} />
        <b>{gate ? NAMES[gate] : 'Execution'}</b>
        <span className="muted">
          {verdict ? VERDICTS[verdict.review.verdict] : isPassed ? 'passed' : 'failed'}
        </span>
      </div>
      {text && <Prose text={text} />}
      {verdict && <Audit verdict={verdict} />}
      {logId && (
        <Fold summary="Log">
          <StepLog stepId={logId} />
        </Fold>
      )}
    </div>
  );
}

function Audit({ verdict: { findings, review } }: { verdict: Verdict }): ReactNode {
  return findings.map((finding) => {
    const waiver = review.waivers.find(({ id }) => id === finding.id);
    return (
      <div key={finding.id} className="finding">
        <span className={isBlocking(finding) && !waiver ? 'tag danger' : 'tag warning'}>
          audit: {finding.kind.replace('-', ' ')}
        </span>{' '}
        <code>
          {finding.path}
          {finding.line !== null && `:${finding.line}`}
        </code>
        <p>{finding.message}</p>
        {waiver && <p className="muted">Waived: {waiver.reason}</p>}
      </div>
    );
  });
}
