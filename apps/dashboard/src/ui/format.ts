import type { RunSummary } from '@echelon/domain';
import { useEffect, useState } from 'react';

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (ms < 9950) return `${+(ms / 1000).toFixed(1)}s`;
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function ago(iso: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(iso)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return new Date(iso).toLocaleDateString('en', { month: 'short', day: 'numeric' });
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export const compact = (count: number): string =>
  count.toLocaleString('en', { notation: 'compact' });

export function repoName({ id, repo }: RunSummary): string {
  // A repository that was made for the run is named after it.
  if (repo.endsWith(id)) return 'new repository';
  return (
    repo
      .split(/[/:]/)
      .findLast((part) => part !== '' && part !== '.git')
      ?.replace(/\.git$/, '') ?? repo
  );
}

/** The time, read again every `everyMs`. With null it stands still. */
export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === null) return undefined;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
