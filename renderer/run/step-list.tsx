import { Flag, Keyboard, MousePointer2, Navigation, Split } from 'lucide-react';
import { memo, useEffect, type ReactNode } from 'react';
import { describeAction } from '../../core/actions.ts';
import { ofType } from '../../core/events.ts';
import type { Run } from '../../core/run.ts';
import type { Step, StepAction } from '../../core/steps.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { useField } from '../data/store.ts';
import { phaseTone } from '../parts/badges.tsx';
import { formatClock } from '../parts/wording.ts';
import type { Playhead } from './playhead.ts';
import type { RunProps } from './run-props.ts';
import './step-list.css';

const SUMMARY_CHARACTERS = 200;

export function StepList({ run, events, playhead }: RunProps): ReactNode {
  const current = useField(playhead, 'step');
  const action = useField(playhead, 'action');
  const diverged = new Set(ofType(events, 'replay.divergence').map(({ step }) => step));
  const currentId = current && idOf(current);
  useEffect(() => {
    if (currentId) document.getElementById(currentId)?.scrollIntoView({ block: 'nearest' });
  }, [currentId]);
  return (
    <section className="steps">
      <h2>Steps</h2>
      {playhead.steps.length === 0 ? (
        <p className="nothing">No model call, tool call or action was recorded.</p>
      ) : (
        <ol role="listbox" aria-label="Steps" aria-activedescendant={currentId} tabIndex={0}>
          {playhead.steps.map((step) => (
            <StepRow
              key={step.number}
              {...{ run, playhead, step }}
              selected={step === current}
              action={step === current ? action : undefined}
              diverged={diverged.has(step.number)}
            />
          ))}
        </ol>
      )}
    </section>
  );
}

interface RowProps {
  run: Run;
  playhead: Playhead;
  step: Step;
  selected: boolean;
  action: StepAction | undefined;
  diverged: boolean;
}

const StepRow = memo(function StepRow({ run, playhead, step, selected, action, diverged }: RowProps): ReactNode {
  const finding = run.findings.find((each) => each.step === step.number);
  const asked = askedIn(step)?.slice(0, SUMMARY_CHARACTERS);
  return (
    <li id={idOf(step)} className="step" role="option" aria-selected={selected}>
      <span className="step-number muted" onClick={() => playhead.showStep(step.number)}>
        {step.number}
      </span>
      <div>
        {asked !== undefined && (
          <p className="clip mono" title={asked} onClick={() => playhead.showStep(step.number)}>
            {asked}
          </p>
        )}
        {step.actions.map((each) => (
          <p
            key={each.inputs[0]}
            className="line"
            data-current={each === action}
            onClick={() => playhead.show(step, each)}
          >
            <ActionIcon action={each} />
            <span className="clip" title={describeAction(each)}>
              {describeAction(each)}
            </span>
          </p>
        ))}
      </div>
      <span className="step-marks muted" onClick={() => playhead.showStep(step.number)}>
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
    </li>
  );
});

export function ActionIcon({ action }: { action: StepAction }): ReactNode {
  if (action.type === 'type' || action.type === 'key') return <Keyboard />;
  return action.point || action.target ? <MousePointer2 /> : <Navigation />;
}

function idOf({ number }: Step): string {
  return `step-${number}`;
}

/** What the agent's side of a step came to, in a line. Undefined for a step that is only an action. */
function askedIn({ request, response, events }: Step): string | undefined {
  const calls = request ? (response?.reply?.toolCalls ?? []) : ofType(events, 'tool.call').map(({ call }) => call);
  if (calls.length > 0) return calls.map((call) => `${call.name} ${call.arguments}`).join('; ');
  if (!request) return undefined;
  if (!response) return 'No reply';
  return (
    response.reply?.text || response.error || (response.status < 400 ? 'An empty reply' : `HTTP ${response.status}`)
  );
}
