import { useState, type ReactNode } from 'react';
import { InputError } from '../../core/errors.ts';
import type { Draft } from '../../core/labels/entry.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Named } from './annotator.tsx';
import type { Labels } from './use-labels.ts';

interface Props {
  labels: Labels;
  title: string;
  action: string;
  /** Its `InputError` is shown, and the dialog stays. */
  draft: () => Draft;
  onClose: () => void;
  children: ReactNode;
}

/** A form that makes one entry, in the annotator's name. */
export function EditDialog({ labels, title, action, draft, onClose, children }: Props): ReactNode {
  const [problem, setProblem] = useState<string>();
  const submit = (): void => {
    try {
      labels.record(draft());
      onClose();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setProblem(error.message);
    }
  };
  const buttons = (
    <>
      <button type="button" className="control" onClick={onClose}>
        Cancel
      </button>
      <button className="control primary">{action}</button>
    </>
  );
  return (
    <Named onCancel={onClose}>
      <Dialog title={title} buttons={buttons} onClose={onClose} onSubmit={submit}>
        {children}
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
      </Dialog>
    </Named>
  );
}
