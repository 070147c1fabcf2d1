import {
  type Estimate,
  formatDuration,
  formatUsd,
  IMPACT_WORDS,
  type NodeVersion,
  ROOT,
} from '@echelon/domain';
import type { ReactNode } from 'react';
import { RunCalls } from '../calls/run-calls';
import { useRun } from '../run/live-run';
import { NodeLink } from '../tree/marks';
import { Copyable } from '../ui/copyable';
import { ListSection, Section, Some } from '../ui/parts';
import { Prose } from '../ui/prose';
import { Editable } from './editable';

export function Overview({ node }: { node: NodeVersion }): ReactNode {
  const { view } = useRun();
  const { plan, preview, report } = node;
  const isRoot = node.id === ROOT;
  return (
    <div className="sections">
      <Editable title={isRoot ? 'Goal' : 'Brief'} node={node} field="brief" text={node.brief} />
      {isRoot && !node.ending && (
        <>
          <ListSection title="Done when" items={view.criteria} />
          <ListSection title="Assuming" items={view.assumptions} />
          <ListSection
            title="Your answers"
            items={view.answers.map(({ question, answer }) => `${question}\n\n${answer}`)}
          />
          {view.prompt !== node.brief && (
            <Section title="Your request">
              <p className="verbatim">{view.prompt}</p>
            </Section>
          )}
        </>
      )}
      <Editable title="Plan" node={node} field="plan" text={plan?.summary} />
      <Staffed node={node} />
      {plan && plan.risks.length > 0 && (
        <Section title="Risks">
          {plan.risks.map(({ description, probe, finding }, risk) => (
            <div key={risk} className="card stack">
              <div className="heading top">
                <Prose text={description} />
                <span className="tag">
                  {probe === 'poc' ? 'proof of concept' : (probe ?? 'routine')}
                </span>
              </div>
              <Editable
                title="Finding"
                tag={finding ? IMPACT_WORDS[finding.impact] : undefined}
                node={node}
                field="finding"
                risk={risk}
                text={finding?.report}
              />
              {finding && finding.sources.length > 0 && <Paths paths={finding.sources} />}
            </div>
          ))}
        </Section>
      )}
      <Editable
        title="Expected output"
        tag={preview?.tag}
        node={node}
        field="preview"
        text={preview?.text}
      />
      {report && (
        <Section
          title="Report"
          aside={report.status === 'blocked' && <span className="tag danger">blocked</span>}
        >
          <Prose text={`${report.summary}\n\n${report.notes}`} />
        </Section>
      )}
      <ListSection
        title="Your answers to its questions"
        items={node.questions
          .filter(({ by }) => by === 'person')
          .map(({ question, answer }) => `${question.text}\n\n${answer}`)}
      />
      <RunCalls title="Calls" isWanted={({ nodeId }) => nodeId === node.id} />
      <Facts node={node} />
    </div>
  );
}

function Staffed({ node: { id, staffing } }: { node: NodeVersion }): ReactNode {
  const own = useRun().view.branches.find(({ nodeId }) => nodeId === id);
  if (!staffing) return null;
  return (
    <Section
      title={
        staffing.by === 'station' ? 'One station takes its leaves' : 'Sub-agents take its leaves'
      }
    >
      <p>{staffing.reason}</p>
      {own && <Copyable text={own.branch} label="Copy its branch's name" />}
    </Section>
  );
}

function Facts({ node }: { node: NodeVersion }): ReactNode {
  const present = useRun().nodes.get(node.id);
  const after = node.ending ? node.dependsOn : (present?.dependsOn ?? []);
  const facts = {
    Owns: node.owns.length > 0 && <Paths paths={node.owns} />,
    Reads: node.reads.length > 0 && <Paths paths={node.reads} />,
    After: after.length > 0 && after.map((id) => <NodeLink key={id} id={id} />),
    Checks: node.gates.checks.length > 0 && <Paths paths={node.gates.checks} />,
    Estimate: node.estimate && amountOf(node.estimate),
    'Own steps': amountOf(node.actual),
  };
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function amountOf({ costUsd, tokens, minutes }: Estimate): string {
  return `${formatUsd(costUsd)} · ${tokens.toLocaleString('en', { notation: 'compact' })} tokens · ${formatDuration(minutes * 60_000)}`;
}

function Paths({ paths }: { paths: string[] }): ReactNode {
  return (
    <div className="paths">
      <Some items={paths} page={12}>
        {(path, index) => <code key={index}>{path}</code>}
      </Some>
    </div>
  );
}
