import { ArrowRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { joinCommand } from '../../core/join-command.ts';
import { networkModeSchema } from '../../core/network.ts';
import type { NextStep } from '../../core/next-step.ts';
import { rateText } from '../../core/rates.ts';
import type { Run } from '../../core/run.ts';
import { wilson, type Tally } from '../../core/statistics.ts';
import { Scale } from '../campaign/rate.tsx';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { withCode } from '../parts/notice.tsx';
import { campaignLink, runLink } from '../route.ts';
import { InvestigateDialog, type Preset } from './investigate-dialog.tsx';

export function Sentences({ title, texts }: { title: string; texts: string[] }): ReactNode {
  if (texts.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {texts.map((text) => (
        <p key={text}>{withCode(text)}</p>
      ))}
    </section>
  );
}

/** Two cells of a table: the count, and its interval drawn. */
export function RateCells({ tally }: { tally: Tally }): ReactNode {
  const { count, of } = tally;
  if (of === 0) return <td colSpan={2} />;
  return (
    <>
      <td className="investigation-count">
        <strong>
          {count} of {of}
        </strong>{' '}
        {rateText(tally)}
      </td>
      <td className="investigation-scale">
        <Scale point={count / of} interval={wilson(count, of)} />
      </td>
    </>
  );
}

/** Each step's command and, where the app can do the same, the way to. */
export function NextSteps({ steps, run }: { steps: NextStep[]; run: Run | undefined }): ReactNode {
  const library = useField(useWorkspace().index, 'library');
  if (steps.length === 0) return null;
  const way = ({ why, command }: NextStep): ReactNode => {
    const [verb, id = ''] = command;
    const preset = presetOf(command);
    if (preset && id === run?.id)
      return (
        <DialogButton run={run} preset={preset}>
          {why}
        </DialogButton>
      );
    const isCampaign = library?.campaigns.some((each) => each.id === id);
    if (!id || verb === 'doctor') return <span>{why}</span>;
    return (
      <a className="control" href={isCampaign ? campaignLink(id) : runLink(id)}>
        <ArrowRight />
        {why}
      </a>
    );
  };
  return (
    <section aria-label="Next">
      <h2>Next</h2>
      {steps.map((step) => (
        <div key={step.why} className="line">
          {way(step)}
          <code className="muted">{joinCommand(['faillab', ...step.command])}</code>
        </div>
      ))}
    </section>
  );
}

export function DialogButton({
  run,
  preset,
  label,
  children,
}: {
  run: Run;
  preset: Preset;
  label?: string;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button className="control" aria-label={label} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <ArrowRight />
        {children}
      </button>
      {open && <InvestigateDialog run={run} preset={preset} onClose={() => setOpen(false)} />}
    </>
  );
}

/** The dialog's form for some words after `faillab`. */
export function presetOf([verb, ...words]: string[]): Preset | undefined {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const valueOf = (flag: string): string => words.slice(0, end).find((_, at) => words[at - 1] === flag) ?? '';
  const mode = words.includes('--live') || valueOf('--mode') === 'live' ? 'live' : undefined;
  const dropFaults = words.slice(0, end).includes('--no-faults');
  if (verb === 'triage' || verb === 'stress' || verb === 'minimize') return { kind: verb, mode, dropFaults };
  if (verb !== 'replay') return undefined;
  return {
    kind: 'check',
    mode: valueOf('--mode') === 'actions' ? 'actions' : mode,
    faults: valueOf('--fault'),
    dropFaults,
    network: networkModeSchema.safeParse(valueOf('--network')).data,
    pinClock: valueOf('--pin-clock'),
    pinRandom: valueOf('--pin-random'),
    liveFrom: valueOf('--live-from'),
    seed: valueOf('--seed'),
    timeout: valueOf('--timeout'),
    command: joinCommand(words.slice(end + 1)),
  };
}
