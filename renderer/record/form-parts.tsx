import { ArrowRightLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Field } from '../parts/field.tsx';
import './form-parts.css';

interface TextProps {
  label: string;
  hint?: string;
  placeholder?: string;
  value: string;
  problem?: string;
  onChange: (value: string) => void;
}

/** For what a machine will read: a command, an address, a number. */
export function TextField({ label, hint, problem, onChange, ...input }: TextProps): ReactNode {
  return (
    <Field {...{ label, hint, problem }}>
      {(control) => (
        <input
          {...control}
          {...input}
          className="control mono"
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function Traffic({ lines }: { lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <div className="traffic" role="note" aria-label="Model traffic">
      <ArrowRightLeft className="muted" />
      <div>
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
    </div>
  );
}

interface ChoicesProps<Id extends string> {
  legend: string;
  options: { id: Id; title: string; about?: string }[];
  value: Id;
  problem?: string;
  onChange: (value: Id) => void;
}

/** A few choices, each with what it means. */
export function Choices<Id extends string>({ legend, options, value, problem, onChange }: ChoicesProps<Id>): ReactNode {
  return (
    <fieldset className="field choices">
      <legend>{legend}</legend>
      <div>
        {options.map(({ id, title, about }) => (
          <label key={id} data-chosen={id === value}>
            <input type="radio" name={legend} checked={id === value} onChange={() => onChange(id)} />
            <strong>{title}</strong>
            {about && <span className="muted">{about}</span>}
          </label>
        ))}
      </div>
      {problem && <p className="problem">{problem}</p>}
    </fieldset>
  );
}
