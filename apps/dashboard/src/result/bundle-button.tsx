import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../ui/states';

export function BundleButton({
  name,
  load,
}: {
  name: string;
  load: () => Promise<Blob>;
}): ReactNode {
  const download = useMutation({
    mutationFn: load,
    onSuccess: (bundle) => {
      const href = URL.createObjectURL(bundle);
      Object.assign(document.createElement('a'), { href, download: `${name}.bundle` }).click();
      URL.revokeObjectURL(href);
    },
  });
  return (
    <>
      {download.error && <Notice tone="danger">{download.error.message}</Notice>}
      <button className="button" disabled={download.isPending} onClick={() => download.mutate()}>
        <Download />
        Bundle
      </button>
    </>
  );
}
