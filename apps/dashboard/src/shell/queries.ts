import { UnreachableError } from '@echelon/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { signOutIfRefused } from './session';

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError: signOutIfRefused }),
  mutationCache: new MutationCache({ onError: signOutIfRefused }),
  defaultOptions: {
    // The gateway is often on this machine, so whether the browser is online says nothing.
    queries: {
      networkMode: 'always',
      refetchOnWindowFocus: false,
      retry: (failures, error) => error instanceof UnreachableError && failures < 1,
    },
    mutations: { networkMode: 'always' },
  },
});
