import { memo, type ReactNode, useMemo } from 'react';
import {
  Decoration,
  Diff,
  type FileData,
  Hunk,
  type HunkTokens,
  markEdits,
  parseDiff,
  tokenize,
} from 'react-diff-view';
import { refractor } from 'refractor';
import jsx from 'refractor/jsx';
import tsx from 'refractor/tsx';
import { Fold, LineCounts, Some } from '../ui/parts';

refractor.register(jsx);
refractor.register(tsx);
refractor.alias({ javascript: ['mjs', 'cjs'], typescript: ['mts', 'cts'], rust: 'rs', c: 'h' });
// react-diff-view expects the children that an older refractor returned.
const HIGHLIGHTER = {
  highlight: (text: string, language: string) => refractor.highlight(text, language).children,
} as unknown as typeof refractor;

/** A longer file starts folded, and so do the files after the first few. */
const OPEN_LINES = 600;
const OPEN_FILES = 20;
const HIGHLIGHTED_CHARS = 200_000;

export default memo(function Patch({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => parseDiff(patch), [patch]);
  return (
    <Some items={files} page={100}>
      {(file, index) => {
        const changes = file.hunks.flatMap((hunk) => hunk.changes);
        const count = (type: string): number =>
          changes.filter((change) => change.type === type).length;
        const summary = (
          <>
            <code className="clip">
              {file.type === 'rename' ? `${file.oldPath} → ${file.newPath}` : pathOf(file)}
            </code>
            {file.type === 'add' && <span className="tag">new</span>}
            {file.type === 'delete' && <span className="tag">deleted</span>}
            <LineCounts added={count('insert')} removed={count('delete')} />
          </>
        );
        return (
          <Fold
            key={`${file.oldPath} ${file.newPath}`}
            className="file"
            summary={summary}
            startsOpen={index < OPEN_FILES && changes.length <= OPEN_LINES}
          >
            <Lines file={file} />
          </Fold>
        );
      }}
    </Some>
  );
});

function Lines({ file }: { file: FileData }): ReactNode {
  const tokens = useMemo(() => tokensOf(file), [file]);
  if (file.hunks.length === 0)
    return <p className="muted padded">No lines to show: it is binary, empty, or only moved.</p>;
  return (
    <Diff viewType="unified" diffType={file.type} hunks={file.hunks} tokens={tokens}>
      {(hunks) =>
        hunks.flatMap((hunk) => [
          <Decoration key={`head ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

function pathOf({ type, oldPath, newPath }: FileData): string {
  return type === 'delete' ? oldPath : newPath;
}

function tokensOf(file: FileData): HunkTokens | null {
  const { hunks } = file;
  const size = hunks
    .flatMap(({ changes }) => changes)
    .reduce((sum, { content }) => sum + content.length, 0);
  if (size > HIGHLIGHTED_CHARS) return null;
  const language = pathOf(file).split(/[./]/).at(-1)?.toLowerCase() ?? '';
  const enhancers = [markEdits(hunks)];
  return tokenize(
    hunks,
    refractor.registered(language)
      ? { highlight: true, refractor: HIGHLIGHTER, language, enhancers }
      : { enhancers },
  );
}
