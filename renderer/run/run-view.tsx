import { useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import type { Finding, Run } from '../../core/run.ts';
import type { RunDetail } from '../../server/api.ts';
import { useField } from '../data/store.ts';
import { useView } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge, OUTCOMES } from '../parts/badges.tsx';
import { useShortcuts, type Shortcut } from '../parts/keys.ts';
import { Notice } from '../parts/notice.tsx';
import { Findings } from './findings.tsx';
import { PANELS, Panels } from './panels/panels.tsx';
import { Picture, type PictureKind } from './picture/picture.tsx';
import { Playhead } from './playhead.ts';
import { StepList } from './step-list.tsx';
import { Timeline } from './timeline.tsx';
import { Verdict } from './verdict.tsx';
import './run-page.css';

export interface RunViewProps extends RunDetail {
  /** Hides all that the detectors said of the run, and opens at its first step. */
  blind?: boolean;
  /** The playhead goes to this step whenever it changes. Without it, the run opens at its primary finding. */
  step?: number;
  /** Told of the step that the run opens at, and of each that the playhead comes to. */
  onStep?: (step: number) => void;
  /** Keys that the page round the view has its own use for. */
  reservedKeys?: readonly string[];
  /** For the right of the heading. */
  actions?: ReactNode;
  /** For the side, under the verdict. */
  children?: ReactNode;
}

/** The view listens for its own keys. These are only their hints, for the page that holds it. */
export const RUN_HINTS: Shortcut[] = (
  [
    ['Space', 'play'],
    ['↑ ↓', 'step'],
    ['← →', 'action'],
    ['V B A', 'video, before, after'],
  ] satisfies [string, string][]
).map((hint) => ({ keys: {}, hint }));

/** One run, with no page round it. It fills a flex column. */
export function RunView({ run, blind = false, ...rest }: RunViewProps): ReactNode {
  const shown = useMemo(() => (blind ? undiagnosed(run) : run), [run, blind]);
  return <Workbench key={run.id} run={shown} blind={blind} {...rest} />;
}

function undiagnosed(run: Run): Run {
  return { ...run, primary: null, findings: [], notes: [], notUnderstood: [] };
}

function Workbench(view: RunViewProps): ReactNode {
  const { run, events, blind, reservedKeys = [], actions, children } = view;
  const playhead = usePlayhead(view);
  const [picture, setPicture] = useState<PictureKind>(run.video ? 'video' : 'before');
  const [, setPanel] = useView('panel');
  const props = { run, events, playhead };

  const showFinding = ({ step, evidence }: Finding): void => {
    playhead.showStep(step, evidence);
    setPanel('step');
  };
  const moveStep = (by: number) => () => playhead.showStep((playhead.value.step?.number ?? 0) + by);
  const nextFinding = (): void => {
    const ordered = run.findings.toSorted((a, b) => a.step - b.step);
    const next = ordered.find(({ step }) => step > (playhead.value.step?.number ?? 0)) ?? ordered[0];
    if (next) showFinding(next);
  };
  const keys: Shortcut['keys'] = {
    ' ': () => playhead.toggle(),
    ArrowUp: moveStep(-1),
    k: moveStep(-1),
    ArrowDown: moveStep(1),
    j: moveStep(1),
    ArrowLeft: () => playhead.moveByAction(-1),
    ArrowRight: () => playhead.moveByAction(1),
    f: nextFinding,
    v: () => setPicture('video'),
    b: () => setPicture('before'),
    a: () => setPicture('after'),
    ...Object.fromEntries(PANELS.map(({ id }, index) => [index + 1, () => setPanel(id)])),
  };
  useShortcuts([{ keys: Object.fromEntries(Object.entries(keys).filter(([key]) => !reservedKeys.includes(key))) }]);

  return (
    <>
      <div className="page-heading line">
        <OutcomeBadge outcome={run.outcome} silent={run.silent} />
        <h1 className="clip">{run.task}</h1>
        <span className="clip" title={run.instruction}>
          {run.instruction}
        </span>
        <span className="push line">
          <LabelBadge pattern={run.primary} />
          {actions}
        </span>
      </div>
      {run.outcome === 'invalid' && (
        <Notice tone="warn">
          <p>{run.problem}</p>
          <p className="muted">{OUTCOMES.invalid.means}</p>
        </Notice>
      )}
      {run.outcome === 'interrupted' && <Notice tone="muted">{OUTCOMES.interrupted.means}</Notice>}
      <div className="run">
        <aside className="run-side">
          <div className="run-diagnosis">
            <Verdict run={run} onOpen={setPanel} />
            {!blind && <Findings {...props} onShow={showFinding} />}
            {children}
          </div>
          <StepList {...props} />
        </aside>
        <div className="run-main">
          <Picture {...props} kind={picture} onKind={setPicture} />
          <Timeline {...props} />
          <Panels {...props} />
        </div>
      </div>
    </>
  );
}

function usePlayhead({ run, events, step, onStep }: RunViewProps): Playhead {
  const [playhead] = useState(() => {
    const made = new Playhead(events);
    const [finding] = run.findings;
    const first = step ?? finding?.step ?? 1;
    made.showStep(first, first === finding?.step ? finding.evidence : []);
    return made;
  });
  const number = useField(playhead, 'step')?.number;
  const report = useEffectEvent((reached: number) => onStep?.(reached));
  useEffect(() => {
    if (number !== undefined) report(number);
  }, [number]);
  useEffect(() => {
    if (step !== undefined && step !== playhead.value.step?.number) playhead.showStep(step);
  }, [step, playhead]);
  useEffect(() => () => playhead.pause(), [playhead]);
  return playhead;
}
