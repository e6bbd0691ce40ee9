import { useParentSize } from '@visx/responsive';
import { Pause, Play, ZoomIn, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useState, type KeyboardEvent, type ReactNode, type WheelEvent } from 'react';
import { ofType } from '../../../core/events.ts';
import { useField, usePicked } from '../../data/store.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { formatClock } from '../../parts/wording.ts';
import type { Playhead } from '../playhead.ts';
import type { RunProps } from '../run-props.ts';
import { Filmstrip, Frame } from './filmstrip.tsx';
import { Frames } from './frames.ts';
import { LaneView, MarkIcon, Ruler, xOf, type Scale } from './lanes.tsx';
import { MARK_KINDS, marksOf, type Mark } from './marks.ts';
import type { Span } from './span.ts';
import './timeline.css';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const NUDGE_MS: Record<string, number> = { ArrowLeft: -100, ArrowDown: -100, ArrowRight: 100, ArrowUp: 100 };
const NEAR_PX = 5;
const PREVIEW = { width: 300, height: 220, marks: 5 };

/** The steps, a filmstrip, and a lane for each track, under one playhead. */
export function Timeline({ run, events, playhead, span }: RunProps & { span: Span }): ReactNode {
  const { source } = useWorkspace();
  const { from, to } = usePicked(span, (value) => value);
  const { parentRef, width } = useParentSize({ debounceTime: 50 });
  const [pointed, setPointed] = useState<number>();
  const marks = useMemo(() => marksOf(events, playhead), [events, playhead]);
  const url = run.video && source.videoUrl(run.id);
  const film = useMemo(() => {
    const [video] = ofType(events, 'video');
    return video && url ? { video, frames: new Frames(url, video.t) } : undefined;
  }, [events, url]);
  useEffect(() => () => film?.frames.close(), [film]);
  if (to <= from || (!film && playhead.steps.length === 0)) return null;

  const scale = { from, to, width };
  const timeAt = (x: number): number => from + (x / width) * (to - from);
  const turn = ({ deltaX, deltaY, shiftKey }: WheelEvent): void => {
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) span.pan((deltaX || deltaY) / width);
    else span.zoom(2 ** (-deltaY / 200), pointed === undefined ? undefined : timeAt(pointed));
  };
  return (
    <section className="timeline" aria-label="Timeline">
      <Controls playhead={playhead} span={span} whole={from <= playhead.start && to >= playhead.end} />
      <div className="timeline-names muted" aria-hidden>
        <span>Step</span>
        <span>Agent</span>
        <span>Screen</span>
      </div>
      <div
        ref={parentRef}
        className="timeline-track"
        onWheel={turn}
        onPointerMove={({ clientX, currentTarget, buttons }) =>
          setPointed(buttons ? undefined : clientX - currentTarget.getBoundingClientRect().left)
        }
        onPointerLeave={() => setPointed(undefined)}
      >
        <div className="timeline-rows" aria-hidden>
          <Ruler {...scale} steps={playhead.steps} findings={run.findings} />
          {film && <Filmstrip {...scale} {...film} />}
          <LaneView {...scale} lane="agent" marks={marks} />
          <LaneView {...scale} lane="screen" marks={marks} />
          <Head {...scale} playhead={playhead} />
        </div>
        <Slider playhead={playhead} from={from} to={to} />
        {pointed !== undefined && width > 0 && (
          <div
            className="timeline-preview"
            aria-hidden
            style={{ left: Math.max(0, Math.min(pointed - PREVIEW.width / 2, width - PREVIEW.width)) }}
          >
            {film && (
              <Frame
                {...film}
                urgent
                t={timeAt(pointed)}
                height={Math.min(PREVIEW.height, ((PREVIEW.width - 14) * film.video.height) / film.video.width)}
              />
            )}
            <Moment
              playhead={playhead}
              t={timeAt(pointed)}
              marks={marks.filter(
                (mark) => mark.from <= timeAt(pointed + NEAR_PX) && mark.to >= timeAt(pointed - NEAR_PX),
              )}
            />
          </div>
        )}
      </div>
    </section>
  );
}

function Controls({ playhead, span, whole }: { playhead: Playhead; span: Span; whole: boolean }): ReactNode {
  const t = useField(playhead, 't');
  const playing = useField(playhead, 'playing');
  const speed = useField(playhead, 'speed');
  return (
    <div className="timeline-controls">
      <button className="control" aria-label={playing ? 'Pause' : 'Play'} onClick={() => playhead.toggle()}>
        {playing ? <Pause /> : <Play />}
      </button>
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
      <span className="timeline-clock">
        {formatClock(t - playhead.start)} <span className="muted">/ {formatClock(playhead.end - playhead.start)}</span>
      </span>
      <button
        className="icon-button"
        aria-label="Zoom out"
        title="Zoom out"
        disabled={whole}
        onClick={() => span.zoom(0.5)}
      >
        <ZoomOut />
      </button>
      <button className="icon-button" aria-label="Zoom in" title="Zoom in" onClick={() => span.zoom(2)}>
        <ZoomIn />
      </button>
    </div>
  );
}

function Head({ playhead, ...scale }: Scale & { playhead: Playhead }): ReactNode {
  const t = useField(playhead, 't');
  const step = useField(playhead, 'step');
  const left = xOf(scale, step?.start ?? t);
  return (
    <>
      {step && <span className="timeline-current" style={{ left, width: xOf(scale, step.end) - left }} />}
      <span className="timeline-head" style={{ left: xOf(scale, t) }} />
    </>
  );
}

function Slider({ playhead, from, to }: { playhead: Playhead; from: number; to: number }): ReactNode {
  const t = useField(playhead, 't');
  const { start } = playhead;
  const nudge = (event: KeyboardEvent): void => {
    const by = { ...NUDGE_MS, Home: -Infinity, End: Infinity }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    playhead.seek(t + by);
  };
  return (
    <input
      type="range"
      aria-label="Playhead"
      aria-valuetext={formatClock(t - start)}
      min={Math.ceil(from - start)}
      max={Math.floor(to - start)}
      value={Math.round(t - start)}
      onChange={(event) => playhead.seek(start + event.target.valueAsNumber)}
      onKeyDown={nudge}
      onPointerUp={(event) => event.currentTarget.blur()}
    />
  );
}

function Moment({ playhead, t, marks }: { playhead: Playhead; t: number; marks: Mark[] }): ReactNode {
  const step = playhead.steps.findLast(({ start }) => start <= t);
  return (
    <>
      <p className="line">
        <strong>{step ? `Step ${step.number}` : 'Before the first step'}</strong>
        <span className="push muted">{formatClock(t - playhead.start)}</span>
      </p>
      {marks.slice(0, PREVIEW.marks).map(({ kind, text }, index) => (
        <p key={index} className="line">
          <MarkIcon kind={kind} />
          <span className="clip">
            <span className="muted">{MARK_KINDS[kind]}</span> {kind !== 'change' && text}
          </span>
        </p>
      ))}
    </>
  );
}
