import { useMemo, useState, type ReactNode } from 'react';
import { describeAction } from '../../../core/actions.ts';
import { byTime, ofType, type EventOf } from '../../../core/events.ts';
import { useField } from '../../data/store.ts';
import { Blank } from '../../parts/notice.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import type { RunProps } from '../run-props.ts';
import { DomView } from './dom-view.tsx';
import { HitMark } from './hit-mark.tsx';
import { TreeView } from './tree-view.tsx';
import { VideoView } from './video-view.tsx';
import './picture.css';

const KINDS = [
  { id: 'video', title: 'Video' },
  { id: 'before', title: 'Before' },
  { id: 'after', title: 'After' },
] as const;
export type PictureKind = (typeof KINDS)[number]['id'];

type Snapshot = EventOf<'snapshot'>;
/** How long after an action its mark stays on the video. */
const MARK_MS = 700;

interface Props extends RunProps {
  kind: PictureKind;
  onKind: (kind: PictureKind) => void;
}

/** The screen: as video, or as the snapshot from before or after the current action. */
export function Picture({ kind, onKind, ...props }: Props): ReactNode {
  const { run, events, playhead } = props;
  const [asTree, setAsTree] = useState(false);
  const step = useField(playhead, 'step');
  const action = useField(playhead, 'action');
  const snapshots = useMemo(() => byTime(ofType(events, 'snapshot')), [events]);
  const video = useMemo(() => ofType(events, 'video')[0], [events]);
  const { before, after } = action ?? step ?? { before: snapshots[0], after: snapshots.at(-1) };
  const snapshot = kind === 'after' ? after : before;
  const subject = action ? describeAction(action) : step ? `step ${step.number}` : 'the run';
  const mark = kind === 'before' ? action : undefined;

  let content: ReactNode;
  if (kind === 'video') {
    const reason = run.warnings.find((warning) => /video/i.test(warning));
    content =
      video && run.video ? (
        <VideoView run={run.id} video={video} playhead={playhead}>
          <VideoMark playhead={playhead} frame={video} />
        </VideoView>
      ) : (
        <Blank title="This run has no video">{reason}</Blank>
      );
  } else if (snapshot?.document !== undefined && !(asTree && snapshot.tree)) {
    content = <DomView events={events} snapshot={snapshot} action={mark} />;
  } else if (snapshot?.tree) {
    content = <TreeView key={snapshot.tree} blob={snapshot.tree} viewport={snapshot.viewport} action={mark} />;
  } else
    content = (
      <Blank title={snapshots.length > 0 ? `No snapshot from ${kind} ${subject}` : 'The screen was not captured'} />
    );

  return (
    <section className="picture" aria-label="Screen">
      <div className="tab-bar line">
        <Tabs label="Picture" tabs={[...KINDS]} selected={kind} onSelect={onKind} />
        {kind !== 'video' && snapshot && <span className="clip">{subject}</span>}
        {kind === 'after' && after && after === before && <span className="tag">no change</span>}
        {kind === 'video' ? (
          <LocationNow playhead={playhead} snapshots={snapshots} />
        ) : (
          <Location snapshot={snapshot} />
        )}
        {kind !== 'video' && snapshot?.document !== undefined && snapshot.tree && (
          <label className="line picture-option">
            <input type="checkbox" checked={asTree} onChange={(event) => setAsTree(event.target.checked)} />
            UI tree
          </label>
        )}
      </div>
      <div className="picture-well">{content}</div>
    </section>
  );
}

function VideoMark({ playhead, frame }: Pick<RunProps, 'playhead'> & { frame: EventOf<'video'> }): ReactNode {
  const t = useField(playhead, 't');
  const action = useField(playhead, 'action');
  return (
    action &&
    t <= action.end + MARK_MS && <HitMark action={action} viewport={action.before?.viewport ?? frame} frame={frame} />
  );
}

function LocationNow({ playhead, snapshots }: Pick<RunProps, 'playhead'> & { snapshots: Snapshot[] }): ReactNode {
  const now = useField(playhead, 't');
  return <Location snapshot={snapshots.findLast(({ t }) => t <= now)} />;
}

function Location({ snapshot }: { snapshot: Snapshot | undefined }): ReactNode {
  const text = snapshot && [...new Set([snapshot.title, snapshot.location])].filter(Boolean).join(' · ');
  return (
    <span className="picture-location clip muted" title={text}>
      {text}
    </span>
  );
}
