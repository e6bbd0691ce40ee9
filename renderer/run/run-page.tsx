import { Trash2 } from 'lucide-react';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { driverOf } from '../../core/agent-name.ts';
import { formatDuration } from '../../core/duration.ts';
import type { Run } from '../../core/run.ts';
import type { RunDetail } from '../../server/api.ts';
import { showInAddress } from '../data/address.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { RunLabels } from '../labelling/run-labels.tsx';
import { deleteAfterAsking } from '../library/deleting.tsx';
import type { Shortcut } from '../parts/keys.ts';
import { Blank } from '../parts/notice.tsx';
import { Page, type Crumb } from '../parts/page.tsx';
import { describeRate, formatDate } from '../parts/wording.ts';
import { ReplayButton } from '../record/replay-button.tsx';
import { campaignLink, go, LIBRARY_LINK, onRouteChange, parseRoute, runLink } from '../route.ts';
import { RunView } from './run-view.tsx';
import { useRun } from './use-run.ts';

export function RunPage({ id }: { id: string }): ReactNode {
  const { value, error } = useRun(id);
  const recording = useField(useWorkspace().index, 'library')?.open.some((run) => run.id === id);
  if (value) return <EndedRun {...value} />;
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

/** The address names the step that is shown, and the other way round. */
function EndedRun({ run, events }: RunDetail): ReactNode {
  const workspace = useWorkspace();
  const siblings = useField(workspace.index, 'library')?.campaigns.find(({ id }) => id === run.campaign)?.runs ?? [];
  const [step, setStep] = useState(() => routeOf(run)?.step);
  useLayoutEffect(() => onRouteChange(() => setStep((shown) => routeOf(run)?.step ?? shown)), [run]);
  const onStep = (number: number): void => {
    setStep(number);
    if (routeOf(run)) showInAddress(runLink(run.id, number));
  };
  const campaign: Crumb[] = run.campaign
    ? [{ label: `Campaign ${run.campaign}`, link: campaignLink(run.campaign) }]
    : [];
  const remove = async (): Promise<void> => {
    if (await deleteAfterAsking(workspace, { runs: [run.id] })) go(campaign[0]?.link ?? LIBRARY_LINK);
  };
  const toSibling = (by: number) => () => {
    const sibling = siblings[siblings.indexOf(run.id) + by];
    if (sibling) go(runLink(sibling, step));
  };
  const shortcuts: Shortcut[] = [
    { keys: { Delete: () => void remove() }, hint: ['Del', 'delete this run'], quiet: true },
  ];
  if (siblings.length > 1)
    shortcuts.push({ keys: { '[': toSibling(-1), ']': toSibling(1) }, hint: ['[ ]', 'run of the campaign'] });
  const actions = (
    <>
      <Relatives run={run} />
      <ReplayButton run={run} />
      <button className="icon-button" aria-label="Delete this run" title="Delete" onClick={() => void remove()}>
        <Trash2 />
      </button>
    </>
  );
  return (
    <Page trail={[...campaign, { label: `Run ${run.id}` }]} shortcuts={shortcuts} aside={<Setting run={run} />}>
      <RunView run={run} events={events} step={step} onStep={onStep} actions={actions}>
        <RunLabels run={run} step={step} onStep={setStep} />
      </RunView>
    </Page>
  );
}

/** Undefined once the address has moved on from this run. */
function routeOf({ id }: Run): { step?: number } | undefined {
  const route = parseRoute(location.hash);
  return route.page === 'run' && route.id === id ? route : undefined;
}

function Setting({ run }: { run: Run }): ReactNode {
  const facts = [
    driverOf(run),
    run.surface,
    `seed ${run.seed}`,
    formatDuration(run.durationMs),
    formatDate(run.createdAt),
  ];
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
