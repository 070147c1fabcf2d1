import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';

export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Over plain HTTP, a page from another machine has no `clipboard`.
      getSelection()?.selectAllChildren(code.current!);
      setCopied(document.execCommand('copy'));
    }
  };
  return (
    <div className="copyable">
      <code ref={code}>{text}</code>
      <button
        className="button quiet square"
        aria-label={label}
        title={isCopied ? 'Copied' : label}
        onClick={() => void copy()}
        onBlur={() => setCopied(false)}
      >
        {isCopied ? <Check /> : <Copy />}
      </button>
    </div>
  );
}
