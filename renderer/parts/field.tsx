import { useId, type ReactNode } from 'react';
import { withCode } from './notice.tsx';

/** To spread on the input, select or textarea. */
export interface ControlProps {
  id: string;
  className: string;
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
}

interface Props {
  label: string;
  hint?: ReactNode;
  /** Shown in the hint's place. */
  problem?: string;
  children: (control: ControlProps) => ReactNode;
}

/** A form control with its label and, under it, a hint or what is wrong. */
export function Field({ label, hint, problem, children }: Props): ReactNode {
  const id = useId();
  const note = problem ?? hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: 'control', 'aria-invalid': problem !== undefined, 'aria-describedby': noteId })}
      {note && (
        <p id={noteId} className={problem ? 'problem' : 'muted'}>
          {withCode(note)}
        </p>
      )}
    </div>
  );
}
