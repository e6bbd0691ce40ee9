import { ArrowLeft, ArrowRight, Circle, RotateCw, Triangle, type LucideIcon } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { ofType, type EventOf, type RunEvent } from '../../../core/events.ts';
import type { HandInput } from '../../../core/hand.ts';
import type { SurfaceKind } from '../../../core/ui.ts';
import type { Job } from '../../../server/work/api.ts';
import { useField } from '../../data/store.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { useShortcuts } from '../../parts/keys.ts';
import { Blank } from '../../parts/notice.tsx';
import { BrowserPopups } from './browser-popups.tsx';
import { HandLayer } from './hand-layer.tsx';
import { handOf } from './hand.ts';
import type { JobFeed } from './job-feed.ts';
import './mirror.css';

const NAMES: Record<SurfaceKind, string> = { web: 'browser', desktop: 'desktop', mobile: 'phone' };
const BUTTONS: Record<SurfaceKind, { label: string; Icon: LucideIcon; input: HandInput }[]> = {
  web: [
    { label: 'Back', Icon: ArrowLeft, input: { kind: 'history', delta: -1 } },
    { label: 'Forward', Icon: ArrowRight, input: { kind: 'history', delta: 1 } },
    { label: 'Reload', Icon: RotateCw, input: { kind: 'history', delta: 0 } },
  ],
  desktop: [],
  mobile: [
    { label: 'Back', Icon: Triangle, input: { kind: 'press', key: 'GoBack' } },
    { label: 'Home', Icon: Circle, input: { kind: 'press', key: 'GoHome' } },
  ],
};

/** The screen as it is now, which a person may drive. */
export function Mirror({ job, feed, live }: { job: Job; feed: JobFeed; live: boolean }): ReactNode {
  const { send } = handOf(useWorkspace().source, job.id);
  const [frame, events] = [useField(feed, 'frame'), useField(feed, 'events')];
  const canvas = useRef<HTMLCanvasElement>(null);
  const stage = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (frame) canvas.current?.getContext('2d')?.drawImage(frame, 0, 0);
  }, [frame]);
  const driving = live && job.kind === 'hand' && job.state === 'running';
  const front = frontOf(events);
  const takeKeys = (): void => stage.current?.querySelector<HTMLElement>('.mirror-hand')?.focus();
  useShortcuts(
    driving
      ? [
          { keys: { d: takeKeys }, hint: ['D', 'drive'] },
          { keys: {}, hint: ['Shift+Esc', 'let go of the keyboard'] },
        ]
      : [],
  );
  const sendAndReturn = (input: HandInput): void => {
    send(input);
    takeKeys();
  };

  return (
    <section ref={stage} className="mirror" aria-label="Mirror" data-surface={job.surface}>
      <div className="tab-bar line">
        {driving &&
          BUTTONS[job.surface].map(({ label, Icon, input }) => (
            <button key={label} className="mirror-button line" onClick={() => sendAndReturn(input)}>
              <Icon />
              {label}
            </button>
          ))}
        <span className="clip mono muted">{front?.location}</span>
        <span className="push muted">
          {frame && !live ? 'The last picture' : front && `${front.viewport.width} × ${front.viewport.height}`}
        </span>
      </div>
      <div className="mirror-stage">
        {frame ? (
          <div className="mirror-screen" style={{ '--width': frame.width, '--height': frame.height } as object}>
            <canvas
              ref={canvas}
              role="img"
              aria-label={`The ${NAMES[job.surface]}'s screen`}
              width={frame.width}
              height={frame.height}
            />
            {driving && <HandLayer size={front?.viewport ?? frame} touch={job.surface === 'mobile'} send={send} />}
            {job.surface === 'web' && live && front && (
              <BrowserPopups {...{ events, front }} send={driving ? sendAndReturn : undefined} />
            )}
          </div>
        ) : (
          <NoPicture {...{ job, events, live }} />
        )}
      </div>
    </section>
  );
}

function NoPicture({ job, events, live }: { job: Job; events: RunEvent[]; live: boolean }): ReactNode {
  const missing = ofType(events, 'capture.missing').find(({ what }) => what === 'video');
  if (missing) return <Blank title="There is no picture">{`${missing.reason}.`}</Blank>;
  if (live)
    return (
      <Blank title={job.state === 'starting' ? `Opening the ${NAMES[job.surface]}…` : 'Waiting for the picture…'} />
    );
  return (
    <Blank title="The screen has closed">{ofType(events, 'video').length > 0 && 'Its video is in the run.'}</Blank>
  );
}

/** The last snapshot of the window in front, or else the last of any. */
function frontOf(events: RunEvent[]): EventOf<'snapshot'> | undefined {
  const window = ofType(events, 'window').findLast(({ change }) => change === 'focus')?.window;
  const snapshots = ofType(events, 'snapshot');
  return snapshots.findLast((snapshot) => snapshot.window === window) ?? snapshots.at(-1);
}
