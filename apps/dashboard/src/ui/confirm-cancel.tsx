import { AlertDialog } from 'radix-ui';
import type { ReactNode } from 'react';

export function ConfirmCancel({
  onClose,
  onConfirm,
}: {
  onClose: () => void;
  onConfirm: () => void;
}): ReactNode {
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="overlay" />
        <AlertDialog.Content className="popup dialog stack">
          <AlertDialog.Title>Cancel this run?</AlertDialog.Title>
          <AlertDialog.Description className="muted">
            All work stops, and a cancelled run cannot be reopened. To keep the work, pause it.
          </AlertDialog.Description>
          <div className="actions end">
            <AlertDialog.Cancel className="button">Keep it</AlertDialog.Cancel>
            <AlertDialog.Action className="button destructive" onClick={onConfirm}>
              Cancel run
            </AlertDialog.Action>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
