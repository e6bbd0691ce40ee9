import { useState, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { undoable } from '../../core/labels/edits.ts';
import { nameKey } from '../../core/labels/entry.ts';
import { disagreements, historyOf, labelsOn, unfinished } from '../../core/labels/queue.ts';
import { findStudy, type Study } from '../../core/labels/study.ts';
import { Blank } from '../parts/notice.tsx';
import { go } from '../route.ts';
import { Named } from './annotator.tsx';
import { Action, Bench } from './bench.tsx';
import { EntryList } from './entry-list.tsx';
import { Frame } from './frame.tsx';
import { LabelList } from './label-list.tsx';
import { LABELLING_LINK, labellingLink } from './links.ts';
import { useDrafts } from './use-drafts.ts';
import { useHeld } from './use-held.ts';
import { useLabels, type Labels } from './use-labels.ts';
import { VerdictForm, verdictOf } from './verdict-form.tsx';

/** A study's disagreements, or with no study all of the lab's. */
export function AdjudicationPage({ study: name }: { study?: string }): ReactNode {
  const held = useHeld();
  return (
    <Frame labels={useLabels()} trail={[{ label: name === undefined ? 'Adjudication' : `Adjudication of ${name}` }]}>
      {(labels) => {
        const study = name === undefined ? undefined : findStudy(labels.ledger.studies, name);
        if (name !== undefined && !study) return <Blank title={`There is no study “${name}”`} />;
        return (
          <Named onCancel={() => go(LABELLING_LINK)}>
            {held && <Adjudication key={nameKey(labels.annotator)} labels={labels} study={study} held={held} />}
          </Named>
        );
      }}
    </Frame>
  );
}

interface Props {
  labels: Labels;
  study?: Study;
  held: (item: string) => boolean;
}

function Adjudication({ labels, study, held }: Props): ReactNode {
  const { ledger, annotator, record } = labels;
  const items = disagreements(ledger, study).filter(held);
  const isOpen = (each: string): boolean => !labelsOn(ledger, each).settlement;
  const open = items.filter(isOpen);
  const [item, setItem] = useState(open[0]);
  const [drafts, setDraft] = useDrafts('settle', annotator);

  const last = undoable(ledger, { annotator, kind: 'person' }).find(
    (entry) => entry.type === 'settle' && items.includes(entry.item),
  );
  const undo = (): void => {
    if (last?.type !== 'settle') return;
    record({ type: 'undo', undoes: last.id });
    setItem(last.item);
  };
  const undoButton = (
    <Action keyName="u" disabled={!last} onAct={undo}>
      Undo
    </Action>
  );

  if (item === undefined) {
    const waiting = study && !study.closed ? unfinished(ledger, study).length : 0;
    return (
      <Blank title={open.length > 0 ? `${counted(open.length, 'run')} left to rule on` : 'No run waits for a ruling'}>
        {counted(items.length - open.length, 'disagreement')} settled.
        {waiting > 0 && ` Still short of raters: ${counted(waiting, 'run')}.`}
        <div className="bench-end line">
          {undoButton}
          <Action keyName="p" disabled={items.length === 0} onAct={() => setItem(items.at(-1))}>
            Look back
          </Action>
          <Action
            keyName="Enter"
            primary
            onAct={() => (open[0] ? setItem(open[0]) : go(labellingLink('agreement', study?.name)))}
          >
            {open[0] ? 'Go on' : 'Agreement'}
          </Action>
        </div>
      </Blank>
    );
  }

  const index = items.indexOf(item);
  const { settlement } = labelsOn(ledger, item);
  const verdict = drafts.get(item) ?? verdictOf(settlement);
  const ruled = settlement !== null && !drafts.has(item);
  const settle = (): void => {
    if (ruled) return setItem(items.slice(index + 1).find(isOpen) ?? open[0]);
    if (!verdict.primary) return;
    record({ type: 'settle', item, ...verdict });
    setDraft(item);
  };
  const history = historyOf(ledger, (entry) => 'item' in entry && entry.item === item);

  return (
    <Bench
      key={item}
      item={item}
      // The detectors are scored against rulings, so they must not sway them.
      blind={!settlement}
      side={(showStep) => (
        <section>
          <h2>Labels</h2>
          <LabelList ledger={ledger} item={item} onStep={showStep} />
          <details className="bench-history">
            <summary>History ({history.length})</summary>
            <EntryList labels={labels} entries={history} />
          </details>
        </section>
      )}
      place={index < 0 ? 'No longer disputed' : `Dispute ${index + 1} of ${items.length}`}
      done={items.length - open.length}
      total={items.length}
      onPrevious={() => setItem(items[index - 1] ?? item)}
      onNext={() => setItem(items[index + 1])}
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
                onSubmit={settle}
              />
            )}
          </div>
          <footer className="bench-actions line">
            {undoButton}
            <Action keyName="Enter" primary disabled={!ruled && !(run && verdict.primary)} onAct={settle}>
              {ruled ? 'Next' : 'Settle'}
            </Action>
          </footer>
        </>
      )}
    </Bench>
  );
}
