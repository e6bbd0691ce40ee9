import { useMemo, useState, type ReactNode } from 'react';
import { describeAction } from '../../../core/actions.ts';
import { byTime, ofType, type EventOf, type RunEvent } from '../../../core/events.ts';
import { intentOf } from '../../../core/marks.ts';
import { useField, usePicked } from '../../data/store.ts';
import type { ViewState } from '../../data/view-state.ts';
import type { Shortcut } from '../../parts/keys.ts';
import { Blank } from '../../parts/notice.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import type { Playhead } from '../playhead.ts';
import type { Lens, PictureKind, RunProps } from '../run-props.ts';
import { useReading } from '../use-reading.ts';
import { DomView } from './dom-view.tsx';
import { Inspected, Marks } from './marks.tsx';
import { VideoView } from './video-view.tsx';
import { Wireframe } from './wireframe.tsx';
import './picture.css';

const KINDS: { id: PictureKind; title: string }[] = [
  { id: 'video', title: 'Video' },
  { id: 'before', title: 'Before' },
  { id: 'after', title: 'After' },
];

type Snapshot = EventOf<'snapshot'>;
/** How long after an action its mark stays on the video. */
const MARK_MS = 700;

export function pictureKeys(lens: Lens, view: ViewState): Shortcut[] {
  const keys = KINDS.map(({ id }) => [id.charAt(0), () => lens.update({ picture: id })] as const);
  return [
    { keys: Object.fromEntries(keys), hint: ['V B A', 'video, before, after'] },
    { keys: { M: () => view.update({ marks: !view.value.marks }) }, hint: ['Shift+M', 'marks on or off'], quiet: true },
  ];
}

/** The snapshots round the current action, or round the step if it has none, or round a run that has no step. */
export function useBracket(
  events: readonly RunEvent[],
  playhead: Playhead,
): { before?: Snapshot; after?: Snapshot; subject: string; all: Snapshot[] } {
  const step = useField(playhead, 'step');
  const action = useField(playhead, 'action');
  const all = useMemo(() => byTime(ofType(events, 'snapshot')), [events]);
  const { before, after } = action ?? step ?? { before: all[0], after: all.at(-1) };
  return { before, after, all, subject: action ? describeAction(action) : step ? `step ${step.number}` : 'the run' };
}

/** The screen: as video, or as it was before or after the current action. */
export function Picture({ name = 'Screen', ...props }: RunProps & { name?: string }): ReactNode {
  const { run, events, playhead, lens } = props;
  const kind = useField(lens, 'picture');
  const [asBoxes, setAsBoxes] = useState(false);
  const [unplayable, setUnplayable] = useState(false);
  const action = useField(playhead, 'action');
  const intent = intentOf(useReading(props, useField(playhead, 'step')), action);
  const fresh = usePicked(playhead, ({ t, action: latest }) => !latest || t <= latest.end + MARK_MS);
  const { before, after, subject, all } = useBracket(events, playhead);
  const now = usePicked(playhead, ({ t }) => all.findLast((snapshot) => snapshot.t <= t));
  const video = useMemo(() => (run.video ? ofType(events, 'video')[0] : undefined), [run, events]);
  const snapshot = { video: now, before, after }[kind];
  const marked = kind === 'before' || (kind === 'video' && fresh);
  const overlay = (frame?: EventOf<'video'>): ReactNode => {
    const viewport = (marked ? before : snapshot)?.viewport ?? frame;
    return (
      viewport && (
        <>
          {marked && <Marks {...{ action, intent, viewport, frame }} />}
          <Inspected {...{ lens, viewport, frame }} />
        </>
      )
    );
  };
  const hasDom = snapshot?.document !== undefined;
  const hasStill = video && !unplayable;
  const boxes = kind !== 'video' && (asBoxes || !(hasDom || hasStill)) ? snapshot?.tree : undefined;

  let content: ReactNode;
  if (snapshot && boxes) {
    content = (
      <Wireframe blob={boxes} viewport={snapshot.viewport}>
        {overlay()}
      </Wireframe>
    );
  } else if (kind !== 'video' && snapshot && hasDom) {
    content = (
      <DomView events={events} snapshot={snapshot}>
        {overlay()}
      </DomView>
    );
  } else if (video && (kind === 'video' || hasStill)) {
    const at = kind === 'video' ? undefined : playhead.bracket()[kind];
    content = (
      <VideoView run={run.id} video={video} playhead={playhead} at={at} onUnplayable={() => setUnplayable(true)}>
        {overlay(video)}
      </VideoView>
    );
  } else if (kind === 'video') {
    content = <Blank title="This run has no video">{run.warnings.find((warning) => /video/i.test(warning))}</Blank>;
  } else
    content = <Blank title={all.length > 0 ? `No snapshot from ${kind} ${subject}` : 'The screen was not captured'} />;

  const location = snapshot && [...new Set([snapshot.title, snapshot.location])].filter(Boolean).join(' · ');
  return (
    <section className="picture" aria-label={name}>
      <div className="tab-bar line">
        <h2>On screen</h2>
        <Tabs label="Picture" tabs={KINDS} selected={kind} onSelect={(picture) => lens.update({ picture })} />
        {kind === 'after' && after && after === before && <span className="tag">no change</span>}
        <span className="picture-location clip muted" title={location}>
          {location}
        </span>
        {kind !== 'video' && snapshot?.tree && (hasDom || hasStill) && (
          <label className="line picture-option" title="Draw the UI tree's boxes in the picture's place">
            <input type="checkbox" checked={asBoxes} onChange={(event) => setAsBoxes(event.target.checked)} />
            Boxes
          </label>
        )}
      </div>
      <div className="picture-well">{content}</div>
    </section>
  );
}
