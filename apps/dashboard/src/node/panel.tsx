import { ROOT, versionsOf } from '@echelon/domain';
import { Compass, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { AttentionCard } from '../attention/card';
import { isRunWide } from '../attention/needs';
import { uncoveredReasons, WhyWaiting } from '../board/why-waiting';
import { NodeDiff } from '../diff/node-diff';
import { NodePreview } from '../previews/previews';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { detailOf } from '../tree/detail';
import { Gates, NodeTags, Tier } from '../tree/marks';
import { Boundary } from '../ui/boundary';
import { Empty, Notice } from '../ui/states';
import { StatusPill } from '../ui/status';
import { Judgments } from './judgments';
import { Overview } from './overview';
import { Transcript } from './transcript';
import { EndedBy, Versions } from './versions';

export function NodePanel({ nodeId }: { nodeId: string }): ReactNode {
  const { run, view, nodes } = useRun();
  const place = usePlace();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!panel.current?.contains(document.activeElement)) panel.current?.focus();
  }, []);

  const versions = versionsOf(run, nodeId);
  const shown = versions.find(({ version }) => `${version}` === place.version) ?? versions.at(-1);
  const ended = shown?.ending ? shown.version : undefined;
  const present = ended ? undefined : nodes.get(nodeId);
  // A notice below has that reason, which is too long for the header.
  const isUncovered = uncoveredReasons(run, view, nodeId).length > 0;
  const items = [...run.attention.values()].filter(
    (item) => item.nodeId === nodeId && !isRunWide(item),
  );
  const tabs: Record<string, ReactNode> = shown
    ? {
        overview: <Overview node={shown} />,
        transcript: <Transcript key={shown.version} node={shown} />,
        gates: <Judgments node={shown} />,
        diff: <NodeDiff key={ended} nodeId={nodeId} ended={ended} />,
        ...(present && shown.gates.showcase && { preview: <NodePreview nodeId={nodeId} /> }),
        versions: <Versions versions={versions} />,
      }
    : {};
  const tab = place.tab !== null && Object.hasOwn(tabs, place.tab) ? place.tab : 'overview';

  return (
    <aside ref={panel} className="panel" aria-label="Node" tabIndex={-1}>
      <header className="panel-header">
        <div className="heading">
          <code className="clip muted">{nodeId}</code>
          <button
            className="button quiet square"
            aria-label="Close"
            title="Close (Esc)"
            onClick={() => place.go({ node: null })}
          >
            <X />
          </button>
        </div>
        {shown && <h2>{shown.title}</h2>}
        {present && (
          <div className="meta">
            <StatusPill status={present.status} />
            {present.status !== 'stuck' &&
              !isUncovered &&
              detailOf(present, run)?.replace(/^waiting /, '')}
            <Tier name={present.tier} />
            <Gates gates={present.gates} />
            <NodeTags node={present} />
          </div>
        )}
      </header>
      <div className="desk">
        {shown?.ending && (
          <Notice tone="warning">
            <b>Version {shown.version} is over.</b> <EndedBy ending={shown.ending} />{' '}
            {nodes.has(nodeId) && (
              <button className="link" onClick={() => place.go({ version: null })}>
                Back to the present
              </button>
            )}
          </Notice>
        )}
        {present && <WhyWaiting nodeId={nodeId} />}
        {present && items.map((item) => <AttentionCard key={item.id} item={item} />)}
      </div>
      {shown ? (
        <Tabs.Root
          className="panel-body"
          value={tab}
          onValueChange={(chosen) => place.go({ tab: chosen })}
        >
          <div className="tab-bar">
            <Tabs.List className="tabs" aria-label="About this node">
              {Object.keys(tabs).map((name) => (
                <Tabs.Trigger key={name} value={name} className="tab capital">
                  {name}
                  {name === 'versions' && versions.length > 1 && (
                    <span className="tag">{versions.length}</span>
                  )}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
          </div>
          <Tabs.Content key={tab} value={tab} className="scroll padded">
            <Boundary>{tabs[tab]}</Boundary>
          </Tabs.Content>
        </Tabs.Root>
      ) : (
        <Empty icon={Compass} title="This run has no such node">
          <button className="link" onClick={() => place.go({ node: ROOT })}>
            Open the root
          </button>
        </Empty>
      )}
    </aside>
  );
}
