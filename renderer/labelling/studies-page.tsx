import { Pencil, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { didNotPass, disputes, progressOf, queueOf } from '../../core/labels/queue.ts';
import type { Study } from '../../core/labels/study.ts';
import { describeStudy } from '../../core/labels/wording.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { useShortcuts } from '../parts/keys.ts';
import { go } from '../route.ts';
import { Frame } from './frame.tsx';
import { labellingLink } from './links.ts';
import { StudyDialog } from './study-dialog.tsx';
import { useHeld } from './use-held.ts';
import { useLabels, type Labels } from './use-labels.ts';

export function StudiesPage(): ReactNode {
  return (
    <Frame labels={useLabels()} tab="Studies">
      {(labels) => <Studies labels={labels} />}
    </Frame>
  );
}

function Studies({ labels }: { labels: Labels }): ReactNode {
  const [editing, setEditing] = useState<{ study?: Study }>();
  const studies = labels.ledger.studies.toReversed().sort((a, b) => Number(a.closed) - Number(b.closed));
  const failed = (useField(useWorkspace().index, 'library')?.runs ?? []).filter(didNotPass).map(({ id }) => id);
  const held = useHeld() ?? (() => true);
  const leftIn = (study: Pick<Study, 'items' | 'raters'>): number =>
    queueOf(labels.ledger, study, labels.annotator).filter(({ item, state }) => state !== 'done' && held(item)).length;
  const next = studies.find((study) => !study.closed && leftIn(study) > 0);
  useShortcuts([
    {
      keys: { Enter: () => go(labellingLink('desk', next?.name)) },
      hint: ['Enter', next ? `label ${next.name}` : 'label outside a study'],
    },
    { keys: { n: () => setEditing({}) }, hint: ['N', 'new study'] },
  ]);
  return (
    <>
      <header className="line">
        <h1>Studies</h1>
        <span className="muted clip">
          Several people label the same runs, each alone. Where they differ, an adjudicator rules.
        </span>
        <button className={studies.length > 0 ? 'control push' : 'control primary push'} onClick={() => setEditing({})}>
          <Plus /> New study
        </button>
      </header>
      <table className="labelling-table studies" aria-label="Studies">
        <thead>
          <tr>
            <th>Study</th>
            <th>Ratings</th>
            <th>Annotators</th>
            <th className="number">Settled</th>
            <th>
              <span className="unseen">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {studies.map((study) => (
            <StudyRow
              key={study.name}
              labels={labels}
              study={study}
              held={held}
              left={study.closed ? undefined : leftIn(study)}
              first={study === next}
              onEdit={() => setEditing({ study })}
            />
          ))}
          <tr>
            <th scope="row" colSpan={4}>
              <strong>Outside a study</strong>
              <p className="muted">
                {counted(failed.length, 'run')} that did not pass, and every disagreement in the lab
              </p>
            </th>
            <td className="actions">
              <div className="line">
                <Links
                  left={leftIn({ items: failed, raters: Infinity })}
                  disputed={disputes(labels.ledger).filter(held).length}
                />
                <span className="study-gap" />
              </div>
            </td>
          </tr>
        </tbody>
      </table>
      {editing && <StudyDialog labels={labels} study={editing.study} onClose={() => setEditing(undefined)} />}
    </>
  );
}

interface RowProps {
  labels: Labels;
  study: Study;
  held: (item: string) => boolean;
  /** How many runs wait for this annotator. Undefined once it is closed. */
  left: number | undefined;
  first: boolean;
  onEdit: () => void;
}

function StudyRow({ labels, study, held, left, first, onEdit }: RowProps): ReactNode {
  const { items, ratings, needed, settled, annotators } = progressOf(labels.ledger, study);
  const lacking = items - study.items.filter(held).length;
  return (
    <tr>
      <th scope="row">
        <strong>{study.name}</strong>
        <p className="muted">{describeStudy(study)}</p>
        {lacking > 0 && <p className="muted">Not in this lab, so in no queue: {counted(lacking, 'run')}</p>}
      </th>
      <td className="study-ratings">
        {ratings} of {needed}
        <progress className="labelling-meter" aria-label={`Ratings of ${study.name}`} value={ratings} max={needed} />
      </td>
      <td>
        {annotators.map(({ annotator, labelled }) => `${annotator} (${labelled})`).join(', ') || (
          <span className="muted">Nobody yet</span>
        )}
      </td>
      <td className="number">
        {settled} of {items}
      </td>
      <td className="actions">
        <div className="line">
          <Links
            study={study.name}
            left={left}
            disputed={disputes(labels.ledger, study).filter(held).length}
            first={first}
          />
          <button className="icon-button" aria-label={`Edit ${study.name}`} title="Edit" onClick={onEdit}>
            <Pencil />
          </button>
        </div>
      </td>
    </tr>
  );
}

function Links({
  study,
  left,
  disputed,
  first,
}: {
  study?: string;
  left?: number;
  disputed: number;
  first?: boolean;
}): ReactNode {
  return (
    <>
      {left !== undefined && (
        <a className={first ? 'control primary' : 'control'} href={labellingLink('desk', study)}>
          Label ({left})
        </a>
      )}
      <a className="control" href={labellingLink('adjudication', study)}>
        Adjudicate ({disputed})
      </a>
      <a className="control" href={labellingLink('agreement', study)}>
        Agreement
      </a>
    </>
  );
}
