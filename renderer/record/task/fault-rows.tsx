import { useId, type ReactNode } from 'react';
import { faultSchema, formatFault } from '../../../core/faults.ts';
import { FAULT_KIND_NAMES, FAULT_KINDS } from '../../../core/faults/catalogue.ts';
import { inWords } from './draft.ts';
import type { ProblemBook } from './problem-book.ts';
import { Rows } from './rows.tsx';

interface Props {
  faults: unknown[];
  problems: ProblemBook;
  onChange: (faults: unknown[] | undefined) => void;
}

export function FaultRows({ faults, problems, onChange }: Props): ReactNode {
  const kinds = useId();
  return (
    <>
      <Rows<unknown>
        legend="Faults"
        noun="fault"
        hint="What the lab makes go wrong in every run."
        items={faults}
        fresh=""
        problemOf={(_, index) => problems.at(`faults.${index}`)}
        onChange={(changed) => onChange(changed.length > 0 ? changed : undefined)}
      >
        {(fault, put, invalid) => (
          <input
            className="control mono grow"
            aria-label="Fault"
            aria-invalid={invalid}
            list={kinds}
            placeholder="dialog,step=2"
            value={shortForm(fault)}
            onChange={(event) => put(event.target.value)}
          />
        )}
      </Rows>
      <datalist id={kinds}>
        {FAULT_KIND_NAMES.map((kind) => (
          <option key={kind} value={kind} label={FAULT_KINDS[kind].title} />
        ))}
      </datalist>
    </>
  );
}

function shortForm(written: unknown): string {
  if (typeof written === 'string') return written;
  const { data } = faultSchema.safeParse(written);
  return data ? formatFault(data) : inWords(written);
}
