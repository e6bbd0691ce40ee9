import { EqualNot, Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { DIFFERENCES, SUBJECTS } from '../../core/parting.ts';
import type { Run } from '../../core/run.ts';
import type { Step } from '../../core/steps.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { phaseTone } from '../parts/badges.tsx';
import { askedIn } from '../run/describe-event.ts';
import { VirtualList } from '../run/virtual-list.tsx';
import { doneIn, type PairedSteps } from './step-pairs.ts';

const ROW_PX = 48;

interface Props {
  pairs: PairedSteps[];
  runs: [Run, Run];
  step: number;
  onShow: (step: number) => void;
}

/** What each run asked for and did, a step to a row. */
export function PairList({ pairs, runs, step, onShow }: Props): ReactNode {
  if (pairs.length === 0) return null;
  return (
    <VirtualList
      className="pairs"
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={`pair-${step}`}
      count={pairs.length}
      heightOf={() => ROW_PX}
      current={step - 1}
    >
      {(index, place) => {
        const { number, steps, differs } = pairs[index] as PairedSteps;
        return (
          <div
            key={number}
            {...place}
            id={`pair-${number}`}
            role="option"
            aria-selected={number === step}
            onClick={() => onShow(number)}
          >
            {runs.map((run, side) => (
              <div key={side} className="line">
                <span className="pair-number muted">{steps[side]?.number}</span>
                <Half run={run} step={steps[side]} />
                {differs && side === 0 && (
                  <span className="push badge toned" data-tone="warn" title={`Here ${DIFFERENCES[differs]}.`}>
                    <EqualNot />
                    {SUBJECTS[differs]}
                  </span>
                )}
              </div>
            ))}
          </div>
        );
      }}
    </VirtualList>
  );
}

function Half({ run, step }: { run: Run; step: Step | undefined }): ReactNode {
  if (!step) return <span className="muted">It had ended.</span>;
  const finding = run.findings.find((each) => each.step === step.number);
  return (
    <div className="clip">
      <p className="clip mono">{askedIn(step)}</p>
      <p className="line">
        <span className="clip">{doneIn(step) || <span className="muted">No input</span>}</span>
        {finding && (
          <span className="badge toned" data-tone={phaseTone(finding.pattern)} title={finding.message}>
            <Flag />
            {PATTERNS[finding.pattern].name}
          </span>
        )}
      </p>
    </div>
  );
}
