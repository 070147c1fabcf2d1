import { useEffect, useEffectEvent, useState } from 'react';

const REST_MS = 1500;

/** The value, taken up no more than once in a while. A busy run changes faster than git can diff it. */
export function useCalm(value: string): string {
  const [calm, setCalm] = useState(value);
  const catchUp = useEffectEvent(() => setCalm(value));
  const isBehind = calm !== value;
  useEffect(() => {
    if (!isBehind) return undefined;
    const timer = setTimeout(() => catchUp(), REST_MS);
    return () => clearTimeout(timer);
  }, [isBehind, calm]);
  return calm;
}
