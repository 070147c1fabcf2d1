import type { Client } from '@echelon/client';
import { clocksAt, counted, formatDuration, isLimit, needsAnswer, ROOT } from '@echelon/domain';
import { useMutation } from '@tanstack/react-query';
import { Clock, Ellipsis, FolderGit2, ListChecks, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useGoToAttention } from '../attention/badge';
import { RunPriority } from '../board/priority-choice';
import { repoName } from '../runs/repo-name';
import { useClient, useWhyNot } from '../shell/session';
import { ConfirmCancel } from '../ui/confirm-cancel';
import { Menu, MenuItem } from '../ui/menu';
import { useNow } from '../ui/now';
import { Notice } from '../ui/states';
import { StatusPill } from '../ui/status';
import { CostBar } from './cost-bar';
import { useRun } from './live-run';

type Command = Parameters<Client['command']>[1];

export function RunHeader(): ReactNode {
  const { run, view } = useRun();
  const client = useClient();
  const goToAttention = useGoToAttention();
  const command = useMutation({ mutationFn: (name: Command) => client.command(run.id, name) });
  const canSteer = useWhyNot() === null;
  const leaves = view.nodes.filter(({ kind }) => kind === 'leaf');
  const done = leaves.filter(({ status }) => status === 'done').length;
  const waiting = view.attention.filter(needsAnswer).length;

  return (
    <header className="run-header">
      <div className="run-name">
        <h1 className="clip" title={view.title}>
          {view.title}
        </h1>
        <div className="meta">
          <span role="status" aria-label="Run status">
            <StatusPill status={view.status} />
          </span>
          {waiting > 0 && (
            <button className="needs-you" title="Go to it (N)" onClick={() => goToAttention(ROOT)}>
              {counted(waiting, 'needs', 'need')} you
            </button>
          )}
          <span className="wide-only" title={`${view.repo} at ${view.base}`}>
            <FolderGit2 />
            {repoName(view)}
            {view.ref && ` · ${view.ref}`}
          </span>
          {leaves.length > 0 && (
            <span>
              <ListChecks />
              {done.toLocaleString('en')} of {counted(leaves.length, 'leaf', 'leaves')}
            </span>
          )}
          <Elapsed />
          <RunPriority />
        </div>
      </div>
      <CostBar />
      {!run.end && canSteer && <Controls send={command.mutate} />}
      {command.error && (
        <Notice tone="danger">
          {command.error.message}{' '}
          <button className="link" onClick={command.reset}>
            Dismiss
          </button>
        </Notice>
      )}
    </header>
  );
}

function Elapsed(): ReactNode {
  const { run } = useRun();
  const { activeMs, waitedMs } = clocksAt(run, useNow(run.end ? null : 1000));
  return (
    <span title={`Time at work. It has also waited ${formatDuration(waitedMs)}.`}>
      <Clock />
      {formatDuration(Math.round(activeMs / 1000) * 1000)}
      {run.budget.minutes !== null && ` of ${run.budget.minutes}m`}
    </span>
  );
}

function Controls({ send }: { send: (name: Command) => void }): ReactNode {
  const { run } = useRun();
  const [isCancelling, setCancelling] = useState(false);
  const isAtLimit = isLimit(run.pause?.cause);
  return (
    <div className="actions">
      <button
        className="button"
        disabled={isAtLimit}
        title={isAtLimit ? 'Raise the budget to go on' : undefined}
        onClick={() => send(run.pause ? 'resume' : 'pause')}
      >
        {run.pause ? <Play /> : <Pause />}
        {run.pause ? 'Resume' : 'Pause'}
      </button>
      <Menu label="More actions" icon={Ellipsis}>
        <MenuItem disabled={run.previewsSkipped} onSelect={() => send('skip-previews')}>
          {run.previewsSkipped ? 'Previews are skipped' : 'Skip previews'}
        </MenuItem>
        <MenuItem data-danger onSelect={() => setCancelling(true)}>
          Cancel run…
        </MenuItem>
      </Menu>
      {isCancelling && (
        <ConfirmCancel onClose={() => setCancelling(false)} onConfirm={() => send('cancel')} />
      )}
    </div>
  );
}
