import { lazy, memo, type ReactNode, Suspense } from 'react';

const Plain = ({ text }: { text: string }): ReactNode => <p className="verbatim">{text}</p>;
// If the renderer cannot be fetched, the words still can be read.
const Markdown = lazy(() => import('./markdown').catch(() => ({ default: Plain })));

/** Text that a model or a repository wrote, as sanitised Markdown. */
export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  return (
    <div className="prose">
      <Suspense fallback={<Plain text={text} />}>
        <Markdown text={text} />
      </Suspense>
    </div>
  );
});
