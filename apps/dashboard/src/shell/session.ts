// Who is signed in. The browser keeps a session that expires, never a token, and its tabs share it.
import { Client, ProblemError, signIn } from '@echelon/client';
import {
  type Identity,
  messageOf,
  type Scope,
  type Session as Kept,
  whyNot,
} from '@echelon/domain';
import { createContext, use, useSyncExternalStore } from 'react';

const KEY = 'echelon.session';

export type Session =
  | { state: 'signing-in' }
  | { state: 'signed-out'; reason: string | null }
  | { state: 'signed-in'; client: Client; identity: Identity };

let session: Session = { state: 'signing-in' };
const listeners = new Set<() => void>();

export const ClientContext = createContext<Client | null>(null);

export function useClient(): Client {
  return use(ClientContext)!;
}

export function useSession(): Session {
  return useSyncExternalStore(subscribe, () => session);
}

/** Why the person cannot do what needs this scope. Null if they can, or are not signed in. */
export function useWhyNot(needed: Scope = 'full'): string | null {
  const present = useSession();
  return present.state === 'signed-in' ? whyNot(present.identity, needed) : null;
}

export function startSession(): void {
  addEventListener('hashchange', () => void takeCode());
  addEventListener('storage', ({ key }) => key === KEY && restore());
  if (!codeInLink()) restore();
  void takeCode();
}

/** Throws if the gateway does not take the token. */
export async function signInWith(token: string): Promise<void> {
  const { code } = await new Client(location.origin, token).signInCode();
  keep(await signIn(location.origin, code));
}

export function signOut(reason: string | null = null): void {
  // With the gateway out of reach, the session is forgotten here and expires there.
  if (session.state === 'signed-in') session.client.access.signOut().catch(() => undefined);
  localStorage.removeItem(KEY);
  restore(reason);
}

export function isUnauthorised(error: unknown): boolean {
  return error instanceof ProblemError && error.problem.status === 401;
}

export function signOutIfRefused(error: unknown): void {
  if (isUnauthorised(error)) signOut('Your session has expired, or its token was revoked.');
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

function keep(kept: Kept): void {
  localStorage.setItem(KEY, JSON.stringify(kept));
  restore();
}

function restore(reason: string | null = null): void {
  const kept = JSON.parse(localStorage.getItem(KEY) ?? 'null') as Kept | null;
  session = kept
    ? { state: 'signed-in', client: new Client(location.origin, kept.token), identity: kept }
    : { state: 'signed-out', reason };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
