import { EyeOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { guardedItems } from '../../core/labels/blind.ts';
import { undoable } from '../../core/labels/edits.ts';
import { authorKey } from '../../core/labels/entry.ts';
import { labelsOn, ownLabel, queueOf, type QueueItem } from '../../core/labels/queue.ts';
import { Blank } from '../parts/notice.tsx';
import { go } from '../route.ts';
import { Action, Bench } from './bench.tsx';
import { LabelList } from './label-list.tsx';
import { LABELLING_LINK } from './links.ts';
import { useDrafts } from './use-drafts.ts';
import type { Labels } from './use-labels.ts';
import { VerdictForm, verdictOf } from './verdict-form.tsx';

interface Props {
  labels: Labels;
  items: string[];
  raters: number;
  blind: boolean;
  /** Outside a study, the annotator chooses. */
  onBlind?: (blind: boolean) => void;
}

/** Long findings could hide the labels that saving has just uncovered. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Desk({ labels: { ledger, annotator, record }, items, raters, blind, onBlind }: Props): ReactNode {
  const author = { annotator, kind: 'person' } as const;
  const queue = queueOf(ledger, { items, raters }, annotator);
  const firstIn = (list: QueueItem[], wanted: QueueItem['state']): string | undefined =>
    list.find(({ state }) => state === wanted)?.item;
  const [item, setItem] = useState(firstIn(queue, 'waiting'));
  const [drafts, setDraft] = useDrafts('label', annotator);
  const count = (wanted: QueueItem['state']): number => queue.filter(({ state }) => state === wanted).length;

  const held = new Set(items);
  const last = undoable(ledger, author).find(
    (entry) => 'item' in entry && entry.type !== 'settle' && held.has(entry.item),
  );
  const undo = (): void => {
    if (!last || !('item' in last)) return;
    record({ type: 'undo', undoes: last.id });
    setItem(last.item);
    // A first label comes back into the form to be corrected. A later one gives way to the one before it.
    const earlier = undoable(ledger, author).some(
      (entry) => entry !== last && entry.type === 'label' && entry.item === last.item,
    );
    if (last.type === 'label') setDraft(last.item, earlier ? undefined : verdictOf(last));
  };
  const undoButton = (
    <Action keyName="u" disabled={!last} onAct={undo}>
      Undo
    </Action>
  );

  if (item === undefined) {
    const left = firstIn(queue, 'waiting') ?? firstIn(queue, 'skipped');
    return (
      <Blank title={count('waiting') > 0 ? 'More runs have come in' : 'Nothing more waits for you'}>
        You have labelled {counted(count('done'), 'run')}
        {count('skipped') > 0 && ` and skipped ${count('skipped')}`}.
        <div className="bench-end line">
          {undoButton}
          <Action keyName="p" disabled={queue.length === 0} onAct={() => setItem(queue.at(-1)?.item)}>
            Look back
          </Action>
          <Action keyName="Enter" primary onAct={() => (left ? setItem(left) : go(LABELLING_LINK))}>
            {left ? (count('waiting') > 0 ? 'Label them' : 'Label the skipped') : 'Studies'}
          </Action>
        </div>
      </Blank>
    );
  }

  // Others may have given this run all its raters meanwhile, so its place is that in the study, not in the queue.
  const passed = new Set(items.slice(0, Math.max(0, items.indexOf(item))));
  const before = queue.filter((each) => passed.has(each.item));
  const after = queue.filter((each) => !passed.has(each.item) && each.item !== item);
  const state = queue.find((each) => each.item === item)?.state;
  const onward = (): void => setItem(firstIn([...after, ...before], 'waiting') ?? firstIn(after, 'skipped'));
  const own = ownLabel(labelsOn(ledger, item), annotator);
  // A blind study that wants this run rated keeps it blind in any queue.
  const guarded = guardedItems(ledger).includes(item);
  const hidden = (blind || guarded) && !own;
  const verdict = drafts.get(item) ?? verdictOf(own);
  const saved = own !== undefined && !drafts.has(item);
  const commit = (): void => {
    if (saved) return onward();
    if (!verdict.primary) return;
    // Saving reveals the others' labels, so only a first label is blind.
    const again = ledger.entries.some(
      (entry) => entry.type === 'label' && entry.item === item && authorKey(entry) === authorKey(author),
    );
    record({ type: 'label', item, ...verdict, blind: hidden && !again });
    setDraft(item);
  };
  const skip = (): void => {
    if (state === 'waiting') record({ type: 'skip', item });
    onward();
  };

  return (
    <Bench
      key={item}
      item={item}
      blind={hidden}
      side={(showStep) =>
        !hidden && (
          <section ref={own && reveal}>
            <h2>Labels</h2>
            <LabelList ledger={ledger} item={item} onStep={showStep} />
          </section>
        )
      }
      place={`Run ${before.length + 1} of ${before.length + 1 + after.length}`}
      done={count('done')}
      total={queue.length}
      onPrevious={() => setItem(before.at(-1)?.item ?? item)}
      onNext={() => setItem(after[0]?.item ?? firstIn(before, 'waiting'))}
    >
      {({ run, step }) => (
        <>
          <div className="bench-body">
            {run && (
              <VerdictForm
                codebook={ledger.codebook}
                value={verdict}
                onChange={(draft) => setDraft(item, draft)}
                step={step}
                onSubmit={commit}
              />
            )}
          </div>
          {onBlind && !guarded ? (
            <label className="bench-blind line muted">
              <input type="checkbox" checked={blind} onChange={({ target }) => onBlind(target.checked)} />
              Blind until I save
            </label>
          ) : (
            hidden && (
              <p className="bench-blind line muted">
                <EyeOff /> Blind until you save
              </p>
            )
          )}
          <footer className="bench-actions line">
            <Action keyName="s" disabled={own !== undefined} onAct={skip}>
              Skip
            </Action>
            {undoButton}
            <Action keyName="Enter" primary disabled={!saved && !(run && verdict.primary)} onAct={commit}>
              {saved ? 'Next' : 'Save'}
            </Action>
          </footer>
        </>
      )}
    </Bench>
  );
}
