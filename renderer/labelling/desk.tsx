import { EyeOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { undoable } from '../../core/labels/edits.ts';
import { authorKey } from '../../core/labels/entry.ts';
import { labelsOn, ownLabel, queueOf, type QueueItem } from '../../core/labels/queue.ts';
import { Blank } from '../parts/notice.tsx';
import { toast } from '../parts/toast.tsx';
import { go } from '../route.ts';
import { Action, Bench } from './bench.tsx';
import { CodeBadge } from './code-badge.tsx';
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

export function Desk({ labels: { ledger, annotator, record }, items, raters, blind, onBlind }: Props): ReactNode {
  const author = { annotator, kind: 'person' } as const;
  const queue = queueOf(ledger, { items, raters }, annotator);
  const firstIn = (list: QueueItem[], wanted: QueueItem['state']): string | undefined =>
    list.find(({ state }) => state === wanted)?.item;
  const [item, setItem] = useState(firstIn(queue, 'waiting'));
  const [drafts, setDraft] = useDrafts();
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
  const verdict = drafts.get(item) ?? verdictOf(own);
  const saved = own !== undefined && !drafts.has(item);
  const commit = (): void => {
    if (saved) return onward();
    if (!verdict.primary) return void toast({ text: 'Choose a primary pattern first.' });
    // Saving reveals the others' labels, so only a first label is blind.
    const again = ledger.entries.some(
      (entry) => entry.type === 'label' && entry.item === item && authorKey(entry) === authorKey(author),
    );
    record({ type: 'label', item, ...verdict, blind: blind && !again });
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
      blind={blind && !own}
      place={`Run ${before.length + 1} of ${before.length + 1 + after.length}`}
      done={count('done')}
      total={queue.length}
      onPrevious={() => setItem(before.at(-1)?.item ?? item)}
      onNext={() => setItem(after[0]?.item ?? firstIn(before, 'waiting'))}
    >
      {({ run, step, showStep }) => (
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
          <section className="bench-result" aria-label="Other labels" tabIndex={-1}>
            {(own || !blind) && <LabelList ledger={ledger} item={item} onStep={showStep} />}
            {(own || !blind) && run && (
              <p className="line">
                <strong>Detectors</strong>
                {run.primary ? (
                  <CodeBadge codebook={ledger.codebook} id={run.primary} />
                ) : (
                  <span className="muted">no finding</span>
                )}
              </p>
            )}
            {onBlind ? (
              <p>
                <label className="line muted">
                  <input type="checkbox" checked={blind} onChange={({ target }) => onBlind(target.checked)} />
                  Hide other labels and findings until I save
                </label>
              </p>
            ) : (
              blind &&
              !own && (
                <p className="line muted">
                  <EyeOff /> Blind: labels and findings show once you save.
                </p>
              )
            )}
          </section>
          <footer className="bench-actions line">
            <Action keyName="s" disabled={own !== undefined} onAct={skip}>
              Skip
            </Action>
            {undoButton}
            <Action keyName="Enter" primary disabled={!run && !saved} onAct={commit}>
              {saved ? 'Next' : 'Save'}
            </Action>
          </footer>
        </>
      )}
    </Bench>
  );
}
