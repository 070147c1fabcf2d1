import type { RunSummary } from '@echelon/domain';
import { useEffect, useRef, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';

const isSupported = 'Notification' in window;

/** Asks for permission. Null once the person has given or refused it. */
export function useNotificationOffer(): (() => void) | null {
  const [permission, setPermission] = useState(isSupported ? Notification.permission : 'denied');
  return permission === 'default'
    ? () => void Notification.requestPermission().then(setPermission)
    : null;
}

/** Tells the desktop of each item that is raised while the person is looking elsewhere. */
export function useNotifications(runs: RunSummary[] | undefined): void {
  const seen = useRef<Set<string>>(null);
  useEffect(() => {
    if (!runs) return;
    const items = runs.flatMap((run) =>
      run.attention.map(({ id, message }) => ({ run, message, tag: `${run.id} ${id}` })),
    );
    const before = seen.current;
    seen.current = new Set(items.map(({ tag }) => tag));
    if (!before || !isSupported || Notification.permission !== 'granted') return;
    if (document.hasFocus()) return;

    for (const { run, message, tag } of items.filter((item) => !before.has(item.tag))) {
      new Notification(run.title, { body: message, tag }).onclick = () => {
        window.focus();
        navigate(`/runs/${run.id}`);
      };
    }
  }, [runs]);
}
