import { useState } from 'react';

/** State that outlasts a closed panel or a reload, so that typing is never lost. Null clears it. */
export function useDraft<Value>(name: string): [Value | null, (value: Value | null) => void] {
  const key = `echelon.draft ${name}`;
  const [value, setValue] = useState(
    () => JSON.parse(sessionStorage.getItem(key) ?? 'null') as Value | null,
  );
  const set = (next: Value | null): void => {
    setValue(next);
    if (next === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(next));
  };
  return [value, set];
}
