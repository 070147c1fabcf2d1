import { useMutation } from '@tanstack/react-query';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { Copyable } from '../ui/copyable';
import { ListSection } from '../ui/parts';
import { Notice } from '../ui/states';
import { SteerButton } from '../ui/steer-button';
import { BundleButton } from './bundle-button';

export function PartialWork(): ReactNode {
  const { id, repo, status, isExportable, partial } = useRun().view;
  const client = useClient();
  const exporting = useMutation({ mutationFn: () => client.partial.export(id) });
  if (status === 'succeeded' || !(isExportable || partial)) return null;

  return (
    <section className="card stack" aria-label="Partial branch">
      <div className="heading wrapping">
        <h2 className="actions">
          <GitBranch /> {partial ? 'A partial branch' : 'Some work has passed its gates'}
        </h2>
        <div className="actions">
          {partial && (
            <BundleButton name={`${id}-partial`} load={() => client.partial.bundle(id)} />
          )}
          <SteerButton
            className="button"
            disabled={!isExportable || exporting.isPending}

            onClick={() => exporting.mutate()}
          >
            {partial ? 'Export again' : 'Export as partial'}
          </SteerButton>
        </div>
      </div>
      {exporting.error && <Notice tone="danger">{exporting.error.message}</Notice>}
      {partial ? (
        <>
          <Copyable text={partial.branch} label="Copy the partial branch's name" />
          <p className="muted">
            {partial.isLocal ? `It is in ${repo}.` : 'Download the bundle, and fetch it from that.'}
          </p>
          <ListSection
            title="Missing"
            items={partial.missing.map(({ title, reason }) => `${title}. ${reason}`)}
          />
          <ListSection title="Before you trust it" items={partial.warnings} />
        </>
      ) : (
        <p className="muted">
          It goes on a branch that says what is missing. The run stays as it is.
        </p>
      )}
    </section>
  );
}
