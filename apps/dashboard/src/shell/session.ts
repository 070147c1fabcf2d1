// Who is signed in. The token is kept in this browser, and is shared by its tabs.
import { Client, ProblemError, signIn } from '@echelon/client';
import { messageOf } from '@echelon/domain';
import { createContext, use, useSyncExternalStore } from 'react';

const KEY = 'echelon.token';

export type Session =
  | { state: 'signing-in' }
  | { state: 'signed-out'; reason: string | null }
  | { state: 'signed-in'; client: Client };

let session: Session = { state: 'signing-in' };
const listeners = new Set<() => void>();

export const ClientContext = createContext<Client | null>(null);

export function useClient(): Client {
  return use(ClientContext)!;
}

export function useSession(): Session {
  return useSyncExternalStore(subscribe, () => session);
}

export function startSession(): void {
  addEventListener('hashchange', () => void takeCode());
  addEventListener('storage', ({ key }) => key === KEY && restore());
  if (!codeInLink()) restore();
  void takeCode();
}

/** Throws if the gateway does not take the token. */
export async function signInWith(token: string): Promise<void> {
  await new Client(location.origin, token).list();
  keep(token);
}

export function signOut(reason: string | null = null): void {
  localStorage.removeItem(KEY);
  restore(reason);
}

export function isUnauthorised(error: unknown): boolean {
  return error instanceof ProblemError && error.problem.status === 401;
}

export function signOutIfRefused(error: unknown): void {
  if (isUnauthorised(error)) signOut('The gateway no longer takes the token that was kept here.');
}

function codeInLink(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('code');
}

async function takeCode(): Promise<void> {
  const code = codeInLink();
  if (!code) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    keep(await signIn(location.origin, code));
  } catch (error) {
    // A stale link does no harm to someone who is signed in already.
    restore(messageOf(error));
  }
}

function keep(token: string): void {
  localStorage.setItem(KEY, token);
  restore();
}

function restore(reason: string | null = null): void {
  const token = localStorage.getItem(KEY);
  session = token
    ? { state: 'signed-in', client: new Client(location.origin, token) }
    : { state: 'signed-out', reason };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
