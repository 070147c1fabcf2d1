// Where the person is within a run. All of it is in the URL: /runs/ID/VIEW?node=…&tab=…&version=…
import { useMemo } from 'react';
import { useParams, useSearch } from 'wouter';
import { navigate } from 'wouter/use-browser-location';

const PARAMETERS = ['node', 'tab', 'version', 'preview'] as const;

type Where = { view: string } & Record<(typeof PARAMETERS)[number], string | null>;

export interface Place extends Where {
  href: (change: Partial<Where>) => string;
  go: (change: Partial<Where>) => void;
}

export function usePlace(): Place {
  const { id = '', view = '' } = useParams<{ id: string; view?: string }>();
  const search = useSearch();
  return useMemo(() => {
    const query = new URLSearchParams(search);
    const here = {
      view,
      node: query.get('node'),
      tab: query.get('tab'),
      version: query.get('version'),
      preview: query.get('preview'),
    };

    const href = (change: Partial<Where>): string => {
      // A version belongs to its node. The tab stays, for reading the same thing of several nodes.
      const there = { ...here, ...('node' in change && { version: null }), ...change };
      if (there.node === null) there.tab = null;
      if (there.view !== 'previews') there.preview = null;
      const pairs = PARAMETERS.flatMap((name) => (there[name] ? [[name, there[name]]] : []));
      const text = new URLSearchParams(pairs).toString().replaceAll('%2F', '/');
      return `/runs/${encodeURIComponent(id)}/${there.view}${text && `?${text}`}`;
    };
    return { ...here, href, go: (change) => navigate(href(change)) };
  }, [id, view, search]);
}
