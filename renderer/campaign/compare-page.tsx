import { Pause, Play } from 'lucide-react';
import { useCallback, useEffect, useLayoutEffect, useMemo, useState, type ReactNode } from 'react';
import { describeParting, LEADS, SUBJECTS, type Alignment } from '../../core/parting.ts';
import type { Step } from '../../core/steps.ts';
import type { RunDetail } from '../../server/api.ts';
import { showInAddress } from '../data/address.ts';
import { Store, useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge, OUTCOMES } from '../parts/badges.tsx';
import { useShortcuts } from '../parts/keys.ts';
import { Blank } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { countOf } from '../parts/wording.ts';
import { campaignLink, go, onRouteChange, parsePlace, runLink } from '../route.ts';
import { copyLink } from '../run/copy-link.ts';
import { Picture, pictureKeys } from '../run/picture/picture.tsx';
import { Playhead } from '../run/playhead.ts';
import { stepKeys } from '../run/run-keys.ts';
import type { Lens, RunProps } from '../run/run-props.ts';
import { useRun } from '../run/use-run.ts';
import { compareLink, parseCompare } from './compare-link.ts';
import { Lockstep } from './lockstep.ts';
import { PairList } from './pair-list.tsx';
import { Sides } from './parting.tsx';
import { pairSteps } from './step-pairs.ts';
import './compare-page.css';

export function ComparePage({ a, b }: { a: string; b: string }): ReactNode {
  const [left, right] = [useRun(a), useRun(b)];
  const { source } = useWorkspace();
  const aligned = useLoad(useCallback(() => source.call('alignRuns', { a, b }), [source, a, b]));
  const campaign = right.value?.run.campaign ?? left.value?.run.campaign;
  const error = left.error ?? right.error ?? aligned.error;
  const above = campaign ? [{ label: `Campaign ${campaign}`, link: campaignLink(campaign) }] : [];
  return (
    <Page trail={[...above, { label: 'Side by side' }]}>
      {error && <Blank title="These runs cannot be compared">{error}</Blank>}
      {left.value && right.value && aligned.value && (
        <Comparison a={left.value} b={right.value} alignment={aligned.value} />
      )}
    </Page>
  );
}

function Comparison({ a, b, alignment }: { a: RunDetail; b: RunDetail; alignment: Alignment }): ReactNode {
  const { view } = useWorkspace();
  const [idA, idB] = [a.run.id, b.run.id];
  const [{ playheads, pairs, lockstep, lens }] = useState(() => {
    const both = [new Playhead(a.events), new Playhead(b.events)] as const;
    const rows = pairSteps(alignment, both[0].steps, both[1].steps);
    const made = { playheads: both, pairs: rows, lockstep: new Lockstep([...both], rows) };
    made.lockstep.show(addressOf(idA, idB)?.step ?? alignment.partings[0]?.step ?? 1);
    const lens: Lens = new Store({ picture: a.run.video && b.run.video ? 'video' : 'before' });
    return { ...made, lens };
  });
  const step = useField(lockstep, 'step');
  const playing = useField(lockstep, 'playing');
  useEffect(() => {
    if (addressOf(idA, idB)) showInAddress(compareLink(idA, idB, step));
  }, [idA, idB, step]);
  useLayoutEffect(
    () => onRouteChange(() => lockstep.show(addressOf(idA, idB)?.step ?? lockstep.value.step)),
    [idA, idB, lockstep],
  );
  useEffect(() => () => lockstep.pause(), [lockstep]);

  const differing = pairs.filter(({ differs }) => differs);
  const [first] = differing;
  const here = alignment.partings.find((parting) => parting.step === step);
  const nextDifference = (): void =>
    lockstep.show((differing.find(({ number }) => number > step) ?? first)?.number ?? step);
  useShortcuts([
    { keys: { ' ': () => lockstep.toggle() }, hint: ['Space', 'play both'] },
    ...stepKeys(
      () => lockstep.value.step,
      (number) => lockstep.show(number),
    ),
    { keys: { d: nextDifference }, hint: ['D', 'next difference'] },
    ...pictureKeys(lens, view),
    {
      keys: { c: () => void copyLink(compareLink(idA, idB, step), `step ${step} of both runs`) },
      hint: ['C', 'copy link'],
    },
  ]);
  return (
    <>
      <div className="page-heading line">
        <button className="control" aria-label={playing ? 'Pause' : 'Play'} onClick={() => lockstep.toggle()}>
          {playing ? <Pause /> : <Play />}
        </button>
        <h1>
          {alignment.by === 'step' ? 'Step' : 'Action'} {step} of {lockstep.last}
        </h1>
        <span className="clip" role="status">
          {describeParting(alignment)}
        </span>
        {first && (
          <button className="control push" onClick={nextDifference}>
            Next difference ({differing.length})
          </button>
        )}
      </div>
      <div className="compare">
        <Side
          name="Left"
          {...a}
          playhead={playheads[0]}
          lens={lens}
          step={pairs[step - 1]?.steps[0]}
          other={b}
          linkWith={(id) => compareLink(id, idB)}
        />
        <Side
          name="Right"
          {...b}
          playhead={playheads[1]}
          lens={lens}
          step={pairs[step - 1]?.steps[1]}
          other={a}
          linkWith={(id) => compareLink(idA, id)}
        />
      </div>
      <div className="compare-steps">
        {here && (
          <section className="compare-parting" aria-label="What differs" tabIndex={0}>
            <Sides
              parting={here}
              names={[`The left run's ${SUBJECTS[here.kind]}`, `The right run's ${SUBJECTS[here.kind]}`]}
            />
            {here === alignment.partings[0] && <p className="muted">{LEADS[here.kind]}</p>}
          </section>
        )}
        <PairList pairs={pairs} runs={[a.run, b.run]} step={step} onShow={(number) => lockstep.show(number)} />
      </div>
    </>
  );
}

/** Undefined once the address has moved on from this pair. */
function addressOf(a: string, b: string): { step?: number } | undefined {
  const found = parseCompare(parsePlace(location.hash).path);
  return found?.a === a && found.b === b ? found : undefined;
}

interface SideProps extends RunProps {
  name: string;
  /** Undefined where the run had ended. */
  step: Step | undefined;
  other: RunDetail;
  /** The comparison with another run in this one's place. */
  linkWith: (id: string) => string;
}

function Side({ name, step, other, linkWith, ...props }: SideProps): ReactNode {
  const { run, playhead } = props;
  const library = useField(useWorkspace().index, 'library');
  const choices = useMemo(() => {
    const campaign = library?.campaigns.find(({ id }) => id === (run.campaign ?? other.run.campaign));
    const outcomes = new Map(library?.runs.map(({ id, outcome }) => [id, OUTCOMES[outcome].name]));
    const ids = new Set([campaign?.source ?? [], campaign?.runs ?? [], run.id].flat());
    return [...ids].map((id) => ({
      id,
      text: [id, id === campaign?.source && 'source', outcomes.get(id)].filter(Boolean).join(' · '),
    }));
  }, [library, run, other]);
  return (
    <section className="compare-side" aria-label={`${name} run`}>
      <div className="compare-heading line">
        <select
          className="control"
          aria-label={`${name} run`}
          value={run.id}
          onChange={(event) => go(linkWith(event.target.value))}
        >
          {choices.map(({ id, text }) => (
            <option key={id} value={id}>
              {text}
            </option>
          ))}
        </select>
        <OutcomeBadge outcome={run.outcome} silent={run.silent} />
        <LabelBadge pattern={run.primary} />
        {!step && <span className="tag">ended after {countOf(playhead.steps.length, 'step')}</span>}
        <a className="push" href={runLink(run.id, step?.number ?? (playhead.steps.length || undefined))}>
          Open
        </a>
      </div>
      <Picture {...props} name={`${name} screen`} />
    </section>
  );
}
