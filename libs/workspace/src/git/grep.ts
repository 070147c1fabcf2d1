import { clip, type Mention } from '@echelon/domain';
import { GitError } from './errors';
import type { Git } from './git';

const MAX_MENTIONS = 1000;
const MAX_MENTIONS_PER_FILE = 20;
const MAX_TEXT_CHARS = 300;
const MAX_RECORD_CHARS = 8192;

/** Lines of text files that hold any of the strings. `paths` are files or folders, not patterns. */
export async function grepCommit(
  git: Git,
  commit: string,
  strings: string[],
  { paths, wholeWords }: { paths?: string[]; wholeWords?: boolean },
): Promise<Mention[]> {
  if (strings.length === 0 || paths?.length === 0) return [];
  const output = git
    .with({ GIT_LITERAL_PATHSPECS: '1' })
    .stream([
      ...['grep', '-z', '-n', '-I', '-F'],
      ...(wholeWords ? ['-w'] : []),
      ...strings.flatMap((text) => ['-e', text]),
      ...[commit, '--', ...(paths ?? [])],
    ]);
  const decoder = new TextDecoder();
  const mentions: Mention[] = [];
  let rest = '';

  try {
    for await (const chunk of output) {
      rest += decoder.decode(chunk, { stream: true });
      // A name may hold a line break, but the text cannot.
      const record = /([^\0]*)\0(\d+)\0([^\n]*)\n/y;
      let end = 0;
      for (let found; (found = record.exec(rest)); end = record.lastIndex) {
        const [, name = '', line, text = ''] = found;
        const path = name.slice(commit.length + 1);
        // Git has `--max-count` only from 2.38.
        if (mentions.at(-MAX_MENTIONS_PER_FILE)?.path === path) continue;
        mentions.push({
          path,
          line: Number(line),
          text: clip(text.replace(/^\uFEFF|\r$/g, ''), MAX_TEXT_CHARS),
        });
        if (mentions.length === MAX_MENTIONS) return mentions;
      }
      rest = rest.slice(end, end + MAX_RECORD_CHARS);
    }
  } catch (error) {
    // This is how git says that nothing matched.
    if (!(error instanceof GitError && error.reason === 'exit code 1')) throw error;
  }
  return mentions;
}
