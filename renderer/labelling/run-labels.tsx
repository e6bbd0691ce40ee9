import { useState, type ReactNode } from 'react';
import { WITHHELD } from '../../core/labels/blind.ts';
import { labelsOn, ownLabel, standingOn } from '../../core/labels/queue.ts';
import { ratersNeeded, statusOf } from '../../core/labels/state.ts';
import { Dialog } from '../parts/dialog.tsx';
import { useShortcuts } from '../parts/keys.ts';
import { toast } from '../parts/toast.tsx';
import { Named } from './annotator.tsx';
import { LabelList } from './label-list.tsx';
import { OutboxNotice } from './outbox-status.tsx';
import { useLabels, type Labels } from './use-labels.ts';
import { VerdictForm, verdictOf } from './verdict-form.tsx';

interface Props {
  run: { id: string };
  /** The step that the run is at, which a new label can mark. */
  step?: number;
  /** Shows the step that a label marks. */
  onStep?: (step: number) => void;
}

/** A run's labels, for the side of its page, and the way to label it outside a study. */
export function RunLabels({ run: { id }, step, onStep }: Props): ReactNode {
  const { value: labels, error } = useLabels({ run: id });
  const [editing, setEditing] = useState(false);
  const close = (): void => setEditing(false);
  useShortcuts([{ keys: { l: () => setEditing(true) }, hint: ['L', 'label'] }]);
  return (
    <section className="run-labels">
      <h2>
        Labels
        {labels && <State labels={labels} item={id} />}
        <button className="push link" onClick={() => setEditing(true)}>
          {labels && ownLabel(labelsOn(labels.ledger, id), labels.annotator) ? 'Change yours' : 'Add yours'}
        </button>
      </h2>
      <OutboxNotice />
      {labels ? (
        <LabelList ledger={labels.ledger} item={id} onStep={onStep} />
      ) : (
        <p className="nothing">{error ?? 'Loading…'}</p>
      )}
      {editing && labels && (
        <Named onCancel={close}>
          <LabelDialog labels={labels} item={id} step={step} onClose={close} />
        </Named>
      )}
    </section>
  );
}

function State({ labels: { ledger }, item }: { labels: Labels; item: string }): ReactNode {
  const { state } = statusOf(labelsOn(ledger, item), ratersNeeded(ledger)(item));
  const known = standingOn(ledger, item).every(({ primary }) => primary !== WITHHELD);
  if (!known || (state !== 'settled' && state !== 'disputed')) return null;
  return (
    <span className="tag" data-tone={state === 'settled' ? 'good' : 'warn'}>
      {state}
    </span>
  );
}

interface DialogProps {
  labels: Labels;
  item: string;
  step: number | undefined;
  onClose: () => void;
}

function LabelDialog({ labels: { ledger, annotator, record }, item, step, onClose }: DialogProps): ReactNode {
  const [verdict, setVerdict] = useState(() => verdictOf(ownLabel(labelsOn(ledger, item), annotator)));
  const save = (): void => {
    if (!verdict.primary) return;
    const { id } = record({ type: 'label', item, ...verdict, blind: false });
    toast({
      text: `Labelled as ${annotator}.`,
      action: { label: 'Undo', run: () => record({ type: 'undo', undoes: id }) },
    });
    onClose();
  };
  return (
    <Dialog
      title={`Label run ${item} as ${annotator}`}
      onClose={onClose}
      onSubmit={save}
      buttons={<Save ready={verdict.primary !== ''} onSave={save} />}
    >
      <div tabIndex={-1} data-autofocus className="label-dialog">
        <VerdictForm codebook={ledger.codebook} value={verdict} onChange={setVerdict} step={step} onSubmit={save} />
      </div>
    </Dialog>
  );
}

/** A component of its own, since only the shortcuts from inside a dialog work while it is open. */
function Save({ ready, onSave }: { ready: boolean; onSave: () => void }): ReactNode {
  useShortcuts([{ keys: { Enter: onSave } }]);
  return (
    <button className="control primary" disabled={!ready}>
      Save
    </button>
  );
}
