import { memo, useDeferredValue, useLayoutEffect, useRef, type ReactNode } from 'react';
import { describeAction } from '../../../core/actions.ts';
import { ofType, type RunEvent } from '../../../core/events.ts';
import { stepsOf } from '../../../core/steps.ts';
import type { Job } from '../../../server/work/api.ts';
import { isUnderWay } from '../../data/job-list.ts';
import { useField } from '../../data/store.ts';
import { formatClock } from '../../parts/wording.ts';
import { askedIn } from '../../run/describe-event.ts';
import type { JobFeed } from './job-feed.ts';

const STEPS_SHOWN = 200;
const OUTPUT_SHOWN = 20_000;
/** Colours and cursor moves, which mean nothing here. */
const TERMINAL_CODES = new RegExp(`${String.fromCharCode(27)}\\[[\\d;?]*[A-Za-z]`, 'g');

export function LiveSteps({ job, feed }: { job: Job; feed: JobFeed }): ReactNode {
  const events = useDeferredValue(useField(feed, 'events'));
  const waiting =
    job.kind === 'hand'
      ? 'Click, type and scroll on the picture. Each gesture is a step.'
      : 'Steps appear here as they happen.';
  return (
    <Tracks events={events} empty={isUnderWay(job) ? waiting : 'No model call, tool call or action was recorded.'} />
  );
}

const Tracks = memo(function Tracks({ events, empty }: { events: RunEvent[]; empty: string }): ReactNode {
  const steps = stepsOf(events);
  const start = ofType(events, 'agent.start')[0]?.t ?? 0;
  const ended = ofType(events, 'agent.exit').length > 0;
  const output = ofType(events, 'agent.output')
    .map(({ text }) => text)
    .join('')
    .slice(-OUTPUT_SHOWN)
    .replace(TERMINAL_CODES, '');
  return (
    <>
      <Following title="Steps" className="job-steps">
        {steps.length === 0 && <p className="muted">{empty}</p>}
        {steps.length > STEPS_SHOWN && <p className="muted">The earlier steps are in the run.</p>}
        <ol>
          {steps.slice(-STEPS_SHOWN).map((step) => {
            const asked = step.request && !step.response && !ended ? 'Waiting for the model…' : askedIn(step);
            return (
              <li key={step.number}>
                <span className="muted">{step.number}</span>
                <div>
                  {asked !== undefined && <p className="clip mono">{asked}</p>}
                  {step.actions.map((action) => (
                    <p key={action.inputs[0]} className="clip" title={describeAction(action)}>
                      {describeAction(action)}
                    </p>
                  ))}
                </div>
                <span className="muted">{formatClock(step.start - start)}</span>
              </li>
            );
          })}
        </ol>
      </Following>
      {output && (
        <Following title="Output" className="job-output">
          <pre>{output}</pre>
        </Following>
      )}
    </>
  );
});

/** Stays at its end as it grows, unless the reader has scrolled away. */
function Following({
  title,
  className,
  children,
}: {
  title: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  const area = useRef<HTMLElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) area.current?.scrollTo(0, area.current.scrollHeight);
  });
  return (
    <section
      ref={area}
      className={className}
      aria-label={title}
      tabIndex={0}
      data-scrolls
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        (atEnd.current = scrollHeight - scrollTop - clientHeight < 8)
      }
    >
      <h2>{title}</h2>
      {children}
    </section>
  );
}
