import { memo, type ReactNode, useEffect, useMemo, useState } from 'react';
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
import { type ChangedFile, filesOf } from './files';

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

export const Patch = memo(function Patch({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => filesOf(patch), [patch]);
  // One file's lines at a time, so that the first shows at once and the page answers meanwhile.
  const [drawn, setDrawn] = useState(1);
  useEffect(() => {
    if (drawn >= OPEN_FILES) return undefined;
    const frame = requestAnimationFrame(() => setDrawn(drawn + 1));
    return () => cancelAnimationFrame(frame);
  }, [drawn]);
  return (
    <Some items={files} page={100}>
      {(file, index) => (
        <FileDiff
          key={`${file.path} ${file.change}`}
          {...file}
          isEarly={index < OPEN_FILES}
          isDue={index < drawn || index >= OPEN_FILES}
        />
      )}
    </Some>
  );
});

/** As a run goes on, a file whose text is the same is not parsed or highlighted again. */
const FileDiff = memo(function FileDiff({
  path,
  oldPath,
  change,
  text,
  isEarly,
  isDue,
}: ChangedFile & { isEarly: boolean; isDue: boolean }): ReactNode {
  const [file] = useMemo(() => parseDiff(text), [text]);
  const lines = file?.hunks.flatMap((hunk) => hunk.changes) ?? [];
  const count = (type: string): number => lines.filter((line) => line.type === type).length;
  const summary = (
    <>
      <code className="clip">{oldPath ? `${oldPath} → ${path}` : path}</code>
      {change && <span className="tag">{change}</span>}
      <LineCounts added={count('insert')} removed={count('delete')} />
    </>
  );
  return (
    <Fold className="file" summary={summary} startsOpen={isEarly && lines.length <= OPEN_LINES}>
      {file && lines.length > 0 ? (
        <div className="lines" style={{ minHeight: `${lines.length}lh` }}>
          {isDue && <Lines path={path} file={file} />}
        </div>
      ) : (
        <p className="muted padded">No lines to show: it is binary, empty, or only moved.</p>
      )}
    </Fold>
  );
});

function Lines({ path, file }: { path: string; file: FileData }): ReactNode {
  const tokens = useMemo(() => tokensOf(path, file), [path, file]);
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

function tokensOf(path: string, { hunks }: FileData): HunkTokens | null {
  const size = hunks
    .flatMap(({ changes }) => changes)
    .reduce((sum, { content }) => sum + content.length, 0);
  if (size > HIGHLIGHTED_CHARS) return null;
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
  const enhancers = [markEdits(hunks)];
  return tokenize(
    hunks,
    refractor.registered(language)
      ? { highlight: true, refractor: HIGHLIGHTER, language, enhancers }
      : { enhancers },
  );
}
