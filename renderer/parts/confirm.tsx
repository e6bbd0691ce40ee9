import type { ReactNode } from 'react';
import { Store, useField } from '../data/store.ts';
import { Dialog } from './dialog.tsx';

interface Question {
  title: string;
  body: ReactNode;
  /** The button that says yes, such as `Delete`. */
  action: string;
  danger?: boolean;
  /** There is much to read, so the dialog is wide, and a stray Enter says no. */
  weighty?: boolean;
}

const asking = new Store<{ open?: Question & { answer: (yes: boolean) => void } }>({});

/** Asks in a dialog, and resolves to whether the reader agreed. */
export function confirm(question: Question): Promise<boolean> {
  asking.value.open?.answer(false);
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      asking.update({ open: undefined });
      resolve(yes);
    };
    asking.update({ open: { ...question, answer } });
  });
}

export function Confirmations(): ReactNode {
  const open = useField(asking, 'open');
  if (!open) return null;
  const { title, body, action, danger, weighty, answer } = open;
  const buttons = (
    <>
      <button type="button" className="control" onClick={() => answer(false)} data-autofocus={weighty}>
        Cancel
      </button>
      <button type="submit" className={danger ? 'control danger' : 'control primary'} data-autofocus>
        {action}
      </button>
    </>
  );
  return (
    <Dialog title={title} buttons={buttons} onClose={() => answer(false)} onSubmit={() => answer(true)} wide={weighty}>
      <div>{body}</div>
    </Dialog>
  );
}
