import type { CreateParams } from '../api/params';
import type { ReplyBlock } from '../reply';
import type { ScenarioRisk } from './schema';

export interface Searches {
  blocks: ReplyBlock[];
  /** The URLs that were found. */
  sources: string[];
}

/** One search for each of a risk's pages, within the limits of the tool that the request declares. */
export function searchesOf({ searches = [] }: ScenarioRisk, params: CreateParams): Searches {
  const played: Searches = { blocks: [], sources: [] };
  const tool = params.tools.find(
    (declared) => declared.name === 'web_search' && declared.input_schema === undefined,
  );
  if (!tool) return played;
  const maxUses = ('max_uses' in tool && Number(tool.max_uses)) || Infinity;
  const domains = 'allowed_domains' in tool ? tool.allowed_domains : null;

  for (const [index, page] of searches.entries()) {
    const id = `srvtoolu_${params.messages.length}_${index}`;
    const isFound = index < maxUses && (domains?.some((domain) => isIn(page.url, domain)) ?? true);
    played.blocks.push(
      { type: 'server_tool_use', id, name: 'web_search', input: { query: page.title ?? page.url } },
      {
        type: 'web_search_tool_result',
        tool_use_id: id,
        pages: isFound ? [page] : [],
        ...(index >= maxUses && { errorCode: 'max_uses_exceeded' }),
      },
    );
    if (isFound) played.sources.push(page.url);
  }
  return played;
}

/** A domain covers its subdomains, and may end in a path. */
function isIn(url: string, domain: string): boolean {
  const [page, allowed] = [new URL(url), new URL(`https://${domain}`)];
  return (
    `.${page.hostname}`.endsWith(`.${allowed.hostname}`) &&
    page.pathname.startsWith(allowed.pathname)
  );
}
