import { Flag, Pause, Play } from 'lucide-react';
import { memo, type KeyboardEvent, type ReactNode } from 'react';
import { useField } from '../data/store.ts';
import { phaseTone } from '../parts/badges.tsx';
import { formatClock } from '../parts/wording.ts';
import type { Playhead } from './playhead.ts';
import type { RunProps } from './run-props.ts';
import './timeline.css';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const NUDGE_MS: Record<string, number> = { ArrowLeft: -100, ArrowDown: -100, ArrowRight: 100, ArrowUp: 100 };

export function Timeline({ run, playhead }: RunProps): ReactNode {
  const t = useField(playhead, 't');
  const playing = useField(playhead, 'playing');
  const speed = useField(playhead, 'speed');
  const { start, end } = playhead;
  if (end <= start || (!run.video && playhead.steps.length === 0)) return null;
  const nudge = (event: KeyboardEvent): void => {
    const by = NUDGE_MS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    playhead.seek(t + by);
  };
  return (
    <div className="timeline line">
      <button className="control" aria-label={playing ? 'Pause' : 'Play'} onClick={() => playhead.toggle()}>
        {playing ? <Pause /> : <Play />}
      </button>
      <span className="timeline-clock">
        {formatClock(t - start)} <span className="muted">/ {formatClock(end - start)}</span>
      </span>
      <div className="timeline-track">
        <Marks run={run} playhead={playhead} />
        <span className="timeline-head" style={{ left: place(playhead, t) }} />
        <input
          type="range"
          aria-label="Playhead"
          aria-valuetext={formatClock(t - start)}
          min={0}
          max={Math.ceil(end - start)}
          value={Math.round(t - start)}
          onChange={(event) => playhead.seek(start + event.target.valueAsNumber)}
          onKeyDown={nudge}
          onPointerUp={(event) => event.currentTarget.blur()}
        />
      </div>
      <select
        className="control"
        aria-label="Speed"
        value={speed}
        onChange={(event) => playhead.update({ speed: Number(event.target.value) })}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
    </div>
  );
}

const Marks = memo(function Marks({ run, playhead }: Omit<RunProps, 'events'>): ReactNode {
  const current = useField(playhead, 'step');
  return (
    <div aria-hidden>
      {playhead.steps.map((step) => {
        const finding = run.findings.find((each) => each.step === step.number);
        return (
          <span
            key={step.number}
            className="timeline-step"
            data-current={step === current}
            data-tone={finding && phaseTone(finding.pattern)}
            style={{
              left: place(playhead, step.start),
              width: place(playhead, playhead.start + step.end - step.start),
            }}
          >
            <span>
              {step.number}
              {finding && <Flag />}
            </span>
          </span>
        );
      })}
      {playhead.steps
        .flatMap(({ actions }) => actions)
        .map(({ start, inputs }) => (
          <span key={inputs[0]} className="timeline-action" style={{ left: place(playhead, start) }} />
        ))}
    </div>
  );
});

function place({ start, end }: Playhead, t: number): string {
  return `${((t - start) / (end - start)) * 100}%`;
}
