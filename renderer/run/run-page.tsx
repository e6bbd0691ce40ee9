import { useEffect, useLayoutEffect, useMemo, useState, type ReactNode } from 'react';
import { formatDuration } from '../../core/duration.ts';
import type { Finding, Run } from '../../core/run.ts';
import type { RunDetail } from '../../server/api.ts';
import type { DataSource } from '../data/source.ts';
import { useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { useView, useWorkspace } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge, OUTCOMES } from '../parts/badges.tsx';
import type { Shortcut } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page, type Crumb } from '../parts/page.tsx';
import { describeRate, formatDate } from '../parts/wording.ts';
import { campaignLink, onRouteChange, parseRoute, runLink } from '../route.ts';
import { Findings } from './findings.tsx';
import { PANELS, Panels } from './panels/panels.tsx';
import { Picture, type PictureKind } from './picture/picture.tsx';
import { Playhead } from './playhead.ts';
import { StepList } from './step-list.tsx';
import { Timeline } from './timeline.tsx';
import { Verdict } from './verdict.tsx';
import './run-page.css';

export function RunPage({ id }: { id: string }): ReactNode {
  const { source, index } = useWorkspace();
  const load = useMemo(() => loaderOf(source, id), [source, id]);
  const { value, error } = useLoad(load, useField(index, 'revision'));
  const recording = useField(index, 'library')?.open.some((run) => run.id === id);
  if (value) return <RunView {...value} />;
  return (
    <Page trail={[{ label: `Run ${id}` }]}>
      {recording ? (
        <Blank title="This run is still being recorded">It opens here when it ends.</Blank>
      ) : (
        error && <Blank title="This run cannot be shown">{error}</Blank>
      )}
    </Page>
  );
}

/** A run that has ended is read once; until then, again at each change in the lab. */
function loaderOf(source: DataSource, id: string): () => Promise<RunDetail> {
  let detail: Promise<RunDetail> | undefined;
  return () => (detail = detail?.catch(() => source.run(id)) ?? source.run(id));
}

function RunView({ run, events }: RunDetail): ReactNode {
  const playhead = usePlayhead({ run, events });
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
  const shortcuts: Shortcut[] = [
    { keys: { ' ': () => playhead.toggle() }, hint: ['Space', 'play'] },
    { keys: { ArrowUp: moveStep(-1), k: moveStep(-1), ArrowDown: moveStep(1), j: moveStep(1) }, hint: ['↑ ↓', 'step'] },
    {
      keys: { ArrowLeft: () => playhead.moveByAction(-1), ArrowRight: () => playhead.moveByAction(1) },
      hint: ['← →', 'action'],
    },
    { keys: { f: nextFinding }, hint: ['F', 'finding'] },
    {
      keys: { v: () => setPicture('video'), b: () => setPicture('before'), a: () => setPicture('after') },
      hint: ['V B A', 'video, before, after'],
    },
    {
      keys: Object.fromEntries(PANELS.map(({ id }, index) => [index + 1, () => setPanel(id)])),
      hint: [`1–${PANELS.length}`, 'panel'],
    },
  ];
  const campaign: Crumb[] = run.campaign
    ? [{ label: `Campaign ${run.campaign}`, link: campaignLink(run.campaign) }]
    : [];

  return (
    <Page trail={[...campaign, { label: `Run ${run.id}` }]} shortcuts={shortcuts} aside={<Setting run={run} />}>
      <div className="page-heading line">
        <OutcomeBadge outcome={run.outcome} silent={run.silent} />
        <h1 className="clip">{run.task}</h1>
        <span className="clip" title={run.instruction}>
          {run.instruction}
        </span>
        <span className="push line">
          <LabelBadge pattern={run.primary} />
          <Relatives run={run} />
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
            <Findings {...props} onShow={showFinding} />
          </div>
          <StepList {...props} />
        </aside>
        <div className="run-main">
          <Picture {...props} kind={picture} onKind={setPicture} />
          <Timeline {...props} />
          <Panels {...props} />
        </div>
      </div>
    </Page>
  );
}

/** Starts at the step in the address, else at the primary finding, and keeps the address at the current step. */
function usePlayhead({ run, events }: RunDetail): Playhead {
  const [playhead] = useState(() => {
    const made = new Playhead(events);
    const [finding] = run.findings;
    const step = routeOf(run)?.step ?? finding?.step ?? 1;
    made.showStep(step, step === finding?.step ? finding.evidence : []);
    return made;
  });
  const number = useField(playhead, 'step')?.number;
  useEffect(() => {
    if (routeOf(run)) history.replaceState(null, '', runLink(run.id, number));
  }, [run, number]);
  useLayoutEffect(
    () =>
      onRouteChange(() => {
        const step = routeOf(run)?.step;
        if (step !== undefined) playhead.showStep(step);
      }),
    [run, playhead],
  );
  useEffect(() => () => playhead.pause(), [playhead]);
  return playhead;
}

/** Undefined once the address has moved on from this run. */
function routeOf({ id }: Run): { step?: number } | undefined {
  const route = parseRoute(location.hash);
  return route.page === 'run' && route.id === id ? route : undefined;
}

function Setting({ run }: { run: Run }): ReactNode {
  const facts = [run.surface, `seed ${run.seed}`, formatDuration(run.durationMs), formatDate(run.createdAt)];
  return facts.map((fact) => <span key={fact}>{fact}</span>);
}

/** The run that this one replays, or its own latest replays. */
function Relatives({ run }: { run: Run }): ReactNode {
  const replays = useField(useWorkspace().index, 'library')?.campaigns.find(({ source }) => source === run.id);
  return (
    <>
      {run.source && (
        <a className="control" href={runLink(run.source)}>
          {run.mode} replay of {run.source}
        </a>
      )}
      {replays && (
        <a className="control" href={campaignLink(replays.id)}>
          Replays: {describeRate(replays)}
          {replays.running && ' so far'}
        </a>
      )}
    </>
  );
}
