import { type PreviewLink, ROOT } from '@echelon/domain';
import { MonitorPlay } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { EditForm, useEditing } from '../node/edit-form';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { Copyable } from '../ui/copyable';
import { Prose } from '../ui/prose';
import { Empty, Loaded, Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';
import { Frame } from './frame';
import { usePreviewLinks } from './links';

export function Previews(): ReactNode {
  const place = usePlace();
  const idOf = ({ source, nodeId }: PreviewLink): string =>
    source === 'run' ? 'slideshow' : nodeId;
  return (
    <div className="scroll padded stack">
      <Loaded query={usePreviewLinks()}>
        {(links) => {
          const first = links[1] ?? links[0];
          const id = place.preview ?? (first ? idOf(first) : ROOT);
          const shown = links.find((link) => idOf(link) === id);
          return (
            <>
              <nav className="chips" aria-label="Previews">
                {links.map((link) => (
                  <Link
                    key={idOf(link)}
                    className="chip"
                    href={place.href({ preview: idOf(link) })}
                    aria-current={link === shown}
                  >
                    {link.source === 'run' ? 'Slideshow of the run' : link.title}
                  </Link>
                ))}
                {!shown && (
                  <span className="chip" aria-current>
                    {id}
                  </span>
                )}
              </nav>
              {/* Once it is in the address, the view stays on this node while its preview is rebuilt. */}
              <Preview
                key={id}
                nodeId={shown?.nodeId ?? id}
                link={shown}
                onEdit={() => place.go({ preview: id })}
              />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

export function NodePreview({ nodeId }: { nodeId: string }): ReactNode {
  return (
    <Loaded query={usePreviewLinks()}>
      {(links) => (
        <Preview
          nodeId={nodeId}
          link={links.find((each) => each.source === 'gate' && each.nodeId === nodeId)}
        />
      )}
    </Loaded>
  );
}

/** A new version has no `link` until it is built, and a request that was begun stays in view. */
function Preview({
  nodeId,
  link,
  onEdit,
}: {
  nodeId: string;
  link: PreviewLink | undefined;
  onEdit?: () => void;
}): ReactNode {
  const { run } = useRun();
  const editing = useEditing(nodeId, 'preview', undefined, 'frame');
  const isEditable = link?.source !== 'run' && run.end?.status !== 'cancelled';
  const start = (text: string | null): void => {
    editing.start(text);
    onEdit?.();
  };
  return (
    <div className="stack preview">
      {link && !link.isCurrent && (
        <Notice tone="warning">The work shown here is being changed.</Notice>
      )}
      {link && (
        <div className="heading top wrapping">
          <Prose text={link.instructions} />
          {isEditable && !editing.draft && (
            <div className="actions">
              <SteerButton className="button" onClick={() => start('')}>
                Request changes
              </SteerButton>
              <SteerButton className="button" onClick={() => start(null)}>
                Invalidate
              </SteerButton>
            </div>
          )}
        </div>
      )}
      {isEditable && editing.draft && (
        <EditForm editing={editing} label="What should be different?" />
      )}
      {link ? (
        <Frame link={link} />
      ) : (
        <Empty icon={MonitorPlay} title="This version has no preview yet">
          <p>It is built from the work, once the checks and the review have passed.</p>
        </Empty>
      )}
      {(link?.kind === 'app' || link?.kind === 'api') && (
        <Copyable
          text={`echelon preview ${run.id} ${nodeId}`}
          label="Copy the command that starts it on your machine"
        />
      )}
    </div>
  );
}
