import { useState, type ReactNode } from 'react';
import { nameKey } from '../../core/labels/entry.ts';
import { didNotPass } from '../../core/labels/queue.ts';
import { findStudy } from '../../core/labels/study.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { Blank } from '../parts/notice.tsx';
import { go } from '../route.ts';
import { Named } from './annotator.tsx';
import { Desk } from './desk.tsx';
import { Frame } from './frame.tsx';
import { LABELLING_LINK } from './links.ts';
import { useHeld } from './use-held.ts';
import { useLabels, type Labels } from './use-labels.ts';

/** A study's queue, or with no study the runs that did not pass. */
export function DeskPage({ study: name }: { study?: string }): ReactNode {
  // Blind until the study is known not to be, so that nothing is sent that should not be.
  const [blind, setBlind] = useState(name !== undefined);
  const labels = useLabels({ blind });
  const study = name === undefined ? undefined : findStudy(labels.value?.ledger.studies ?? [], name);
  if (study && study.blind !== blind) setBlind(study.blind);
  const runs = useField(useWorkspace().index, 'library')?.runs;
  const held = useHeld();

  const deskOf = (value: Labels): ReactNode => {
    const shared = { labels: value, blind };
    const key = nameKey(value.annotator);
    if (name === undefined) {
      const items = runs?.filter(didNotPass).map(({ id }) => id);
      return items && <Desk key={key} {...shared} items={items.reverse()} raters={Infinity} onBlind={setBlind} />;
    }
    if (!study) return <Blank title={`There is no study “${name}”`} />;
    if (study.closed) return <Blank title="This study is closed">Open it again to take more ratings.</Blank>;
    return held && <Desk key={key} {...shared} items={study.items.filter(held)} raters={study.raters} />;
  };
  return (
    <Frame labels={labels} trail={[{ label: name ?? 'Runs that did not pass' }]}>
      {(value) => <Named onCancel={() => go(LABELLING_LINK)}>{deskOf(value)}</Named>}
    </Frame>
  );
}
