import { CircleHelp, Flag, Keyboard, MousePointer2, Navigation, Split } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { describeAction } from '../../core/actions.ts';
import { ofType, type RunEvent } from '../../core/events.ts';
import type { Step, StepAction } from '../../core/steps.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { useField } from '../data/store.ts';
import { phaseTone } from '../parts/badges.tsx';
import { countOf, formatClock } from '../parts/wording.ts';
import { askedIn } from './describe-event.ts';
import type { RunProps } from './run-props.ts';
import { useReading } from './use-reading.ts';
import { VirtualList, type RowPlace } from './virtual-list.tsx';
import './step-list.css';

const LINE_PX = 20;
const PADDING_PX = 11;
const MOST_LINES_OF_ACTIONS = 6;

export const NOT_UNDERSTOOD = {
  name: 'Intent not understood',
  means:
    "The agent acted, and the model's reply is in no form that the lab knows. Only the screen speaks for this step.",
};

/** `children` go at the right of its heading. */
export function StepList({ children, ...props }: RunProps & { children: ReactNode }): ReactNode {
  const { events, playhead } = props;
  const { steps } = playhead;
  const current = useField(playhead, 'step');
  const diverged = useDiverged(events);
  return (
    <section className="steps">
      <div className="side-heading line">
        <h2>Steps</h2>
        {current && <span className="muted">{`${current.number} of ${steps.length.toLocaleString('en')}`}</span>}
        {children}
      </div>
      {steps.length === 0 ? (
        <p className="nothing">No model call, tool call or action was recorded.</p>
      ) : (
        <VirtualList
          role="listbox"
          aria-label="Steps"
          aria-activedescendant={current && `step-${current.number}`}
          count={steps.length}
          heightOf={(index) => heightOf(steps[index] as Step)}
          current={current && current.number - 1}
        >
          {(index, place) => (
            <StepRow
              key={index}
              {...props}
              step={steps[index] as Step}
              place={place}
              diverged={diverged.has(index + 1)}
            />
          )}
        </VirtualList>
      )}
    </section>
  );
}

function useDiverged(events: readonly RunEvent[]): Set<number> {
  return useMemo(() => new Set(ofType(events, 'replay.divergence').map(({ step }) => step)), [events]);
}

function heightOf(step: Step): number {
  const lines = Number(askedIn(step) !== undefined) + Math.min(step.actions.length, MOST_LINES_OF_ACTIONS);
  return lines * LINE_PX + PADDING_PX;
}

function StepRow(props: RunProps & { step: Step; place: RowPlace; diverged: boolean }): ReactNode {
  const { run, playhead, step, place, diverged } = props;
  const action = useField(playhead, 'action');
  const finding = run.findings.find((each) => each.step === step.number);
  // A call that is written in the reply's text may come after paragraphs of thought.
  const written = useReading(props, step.response?.reply?.toolCalls.length === 0 ? step : undefined);
  const asked = written?.intents.map(({ description }) => description).join('; ') || askedIn(step);
  const shown =
    step.actions.length > MOST_LINES_OF_ACTIONS ? step.actions.slice(0, MOST_LINES_OF_ACTIONS - 1) : step.actions;
  return (
    <div
      {...place}
      id={`step-${step.number}`}
      className="step"
      role="option"
      aria-selected={step === playhead.value.step}
      aria-posinset={step.number}
      aria-setsize={playhead.steps.length}
      onClick={(event) => event.defaultPrevented || playhead.showStep(step.number)}
    >
      <span className="step-number muted">{step.number}</span>
      <div>
        {asked !== undefined && (
          <p className="clip mono" title={asked}>
            {asked}
          </p>
        )}
        {shown.map((each) => (
          <p
            key={each.inputs[0]}
            className="line"
            data-current={each === action}
            onClick={(event) => {
              event.preventDefault();
              playhead.show(step, each);
            }}
          >
            <ActionIcon action={each} />
            <span className="clip" title={describeAction(each)}>
              {describeAction(each)}
            </span>
          </p>
        ))}
        {shown.length < step.actions.length && (
          <p className="muted">and {countOf(step.actions.length - shown.length, 'more action')}</p>
        )}
      </div>
      <span className="step-marks muted">
        {run.notUnderstood.includes(step.number) && step.request && (
          <CircleHelp role="img" aria-label={NOT_UNDERSTOOD.name}>
            <title>{NOT_UNDERSTOOD.name}</title>
          </CircleHelp>
        )}
        {diverged && <Split className="toned" data-tone="warn" role="img" aria-label="Diverged" />}
        {finding && (
          <Flag
            className="toned"
            data-tone={phaseTone(finding.pattern)}
            role="img"
            aria-label={PATTERNS[finding.pattern].name}
          />
        )}
        {formatClock(step.start - playhead.start)}
      </span>
    </div>
  );
}

export function ActionIcon({ action }: { action: StepAction }): ReactNode {
  if (action.type === 'type' || action.type === 'key') return <Keyboard />;
  return action.point || action.target ? <MousePointer2 /> : <Navigation />;
}
