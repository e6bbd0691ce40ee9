import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../core/run.ts';
import { useShortcuts } from '../parts/keys.ts';
import { Blank } from '../parts/notice.tsx';
import { RunView } from '../run/run-view.tsx';
import { useRun } from '../run/use-run.ts';
import { DESK_KEYS } from './code-keys.ts';
import { keepFocus } from './code-picker.tsx';
import './bench.css';

export interface Watched {
  /** Undefined while it loads, or where it cannot be shown. */
  run: Run | undefined;
  step: number | undefined;
}

interface Props {
  item: string;
  blind: boolean;
  /** For the run's side, given the way to show a step. */
  side: (showStep: (step: number) => void) => ReactNode;
  /** Where this run is in its list, and how much of the list is done. */
  place: string;
  done: number;
  total: number;
  onPrevious: () => void;
  onNext: () => void;
  children: (watched: Watched) => ReactNode;
}

/** One run of a list, with a panel beside it to judge it in. Give it the run's id as its key. */
export function Bench({ item, blind, side, place, done, total, onPrevious, onNext, children }: Props): ReactNode {
  const { value, error } = useRun(item);
  const [step, setStep] = useState<number>();
  useShortcuts([{ keys: { n: onNext, p: onPrevious }, hint: ['N P', 'next, previous run'] }]);
  return (
    <div className="bench">
      <div className="bench-run">
        {value && (
          <RunView {...value} blind={blind} step={step} onStep={setStep} reservedKeys={DESK_KEYS}>
            {side(setStep)}
          </RunView>
        )}
        {error && <Blank title={`Run ${item} cannot be shown`}>{error}</Blank>}
      </div>
      <aside className="bench-panel" aria-label="Your judgement">
        <header className="line">
          <strong>{place}</strong>
          <span className="mono muted clip">{item}</span>
          <span className="push">
            <button className="icon-button" aria-label="Previous run" onMouseDown={keepFocus} onClick={onPrevious}>
              <ChevronLeft />
            </button>
            <button className="icon-button" aria-label="Next run" onMouseDown={keepFocus} onClick={onNext}>
              <ChevronRight />
            </button>
          </span>
        </header>
        <progress className="labelling-meter" aria-label="Done" value={done} max={total} />
        {children({ run: value?.run, step })}
      </aside>
    </div>
  );
}

interface ActionProps {
  keyName: string;
  primary?: boolean;
  disabled?: boolean;
  onAct: () => void;
  children: string;
}

/** A button with its key, which works whenever the button does. */
export function Action({ keyName, primary, disabled, onAct, children }: ActionProps): ReactNode {
  const shown = keyName === 'Enter' ? keyName : keyName.toUpperCase();
  useShortcuts([
    { keys: { [keyName]: () => disabled || onAct() }, hint: [shown, children.toLowerCase()], quiet: true },
  ]);
  return (
    <button
      className={primary ? 'control primary' : 'control'}
      disabled={disabled}
      onMouseDown={keepFocus}
      onClick={onAct}
    >
      {children} <kbd aria-hidden>{shown}</kbd>
    </button>
  );
}
