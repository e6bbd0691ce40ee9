import type { ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { WITHHELD } from '../../core/labels/blind.ts';
import { codeName } from '../../core/labels/codebook.ts';
import type { Ledger } from '../../core/labels/ledger.ts';
import { standingOn } from '../../core/labels/queue.ts';
import { CodeBadge } from './code-badge.tsx';
import './label-list.css';

interface Props {
  ledger: Ledger;
  item: string;
  onStep?: (step: number) => void;
}

/** The labels that stand on a run. */
export function LabelList({ ledger, item, onStep }: Props): ReactNode {
  const { codebook } = ledger;
  const all = standingOn(ledger, item);
  const shown = all.filter(({ primary }) => primary !== WITHHELD);
  return (
    <ul className="label-list" aria-label="Labels">
      {shown.map(({ id, type, kind, annotator, primary, secondary, step, note }) => (
        <li key={id}>
          <div className="line">
            <strong className="clip">{annotator}</strong>
            {kind === 'model' && (
              <span className="tag" data-tone="warn">
                model-labelled
              </span>
            )}
            {type === 'settle' && (
              <span className="tag" data-tone="good">
                ruling
              </span>
            )}
            {step !== null && !onStep && <span className="push muted">step {step}</span>}
            {step !== null && onStep && (
              <button
                className="push link"
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => onStep(step)}
              >
                step {step}
              </button>
            )}
          </div>
          <CodeBadge codebook={codebook} id={primary} />
          {secondary.length > 0 && (
            <p className="muted">Also {secondary.map((code) => codeName(codebook, code)).join(', ')}</p>
          )}
          {note && <p className="label-note">{note}</p>}
        </li>
      ))}
      {shown.length < all.length && (
        <li className="muted">{counted(all.length - shown.length, 'label')} withheld until yours is saved.</li>
      )}
      {all.length === 0 && <li className="muted">Nobody has labelled this run.</li>}
    </ul>
  );
}
