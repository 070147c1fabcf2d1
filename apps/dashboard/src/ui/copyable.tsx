import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';

export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <div className="copyable">
      <code>{text}</code>
      <button
        className="button quiet square"
        aria-label={label}
        title={label}
        onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}
        onBlur={() => setCopied(false)}
      >
        {isCopied ? <Check /> : <Copy />}
      </button>
    </div>
  );
}
