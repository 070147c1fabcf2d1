import { ROOT } from '@echelon/domain';
import { useEffect, useEffectEvent } from 'react';
import { useGoToAttention } from '../attention/badge';
import { usePlace } from './place';
import { VIEWS } from './view-bar';

export function useShortcuts(): void {
  const place = usePlace();
  const goToAttention = useGoToAttention();
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTaken = (event.target as Element).closest('input, textarea, select, .popup');
    if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;

    const view = VIEWS[Number(event.key) - 1];
    if (view) place.go({ view });
    else if (event.key === 'n') goToAttention(ROOT);
    else if (event.key === 'Escape' && place.node) place.go({ node: null });
  });
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, []);
}
