import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { accuracyOf, type Accuracy } from '../../core/labels/accuracy.ts';
import { agreementOf, ratingsOf, type Agreement } from '../../core/labels/agreement.ts';
import { knownStudy } from '../../core/labels/edits.ts';
import type { Ledger } from '../../core/labels/ledger.ts';
import { labelsOn } from '../../core/labels/queue.ts';
import { statusesOf } from '../../core/labels/state.ts';
import type { Run } from '../../core/run.ts';
import type { Catalog } from '../catalog.ts';

export interface LabAgreement extends Agreement {
  study: string | null;
  detectors: Accuracy;
}

/** Agreement between the people who labelled a lab's runs, or a study's, and how the detectors compare with them. */
export function labAgreement(catalog: Catalog, ledger: Ledger, studyName?: string): LabAgreement {
  const study = studyName === undefined ? undefined : knownStudy(ledger, studyName);
  const items = study?.items ?? [...ledger.items.keys()];
  const labels = items.map((item) => labelsOn(ledger, item));
  const agreement = agreementOf(ratingsOf(labels));
  const statuses = statusesOf(ledger);
  const settled = items.flatMap((item) => {
    const label = statuses.get(item)?.settled;
    return label ? { settled: label, run: readable(catalog, item) } : [];
  });
  const here = settled.flatMap(({ settled, run }) => (run ? { settled, primary: run.primary } : []));

  const models = labels.flatMap((each) => each.models).length;
  const sighted = labels.flatMap(({ people }) => people.filter(({ blind }) => blind === false)).length;
  const notes = [
    ...agreement.notes,
    models > 0 && `Not counted as ratings: ${counted(models, 'label')} from models.`,
    sighted > 0 &&
      agreement.compared > 0 &&
      `Not given blind: ${counted(sighted, 'rating')}. Other people's labels or the detectors' may have swayed them.`,
    here.length < settled.length &&
      `Left out of the detectors' figures: ${counted(settled.length - here.length, 'settled run')} that this lab lacks.`,
  ].filter((note) => note !== false);
  return { ...agreement, notes, study: study?.name ?? null, detectors: accuracyOf(ledger.codebook, here) };
}

function readable(catalog: Catalog, id: string): Run | undefined {
  try {
    return catalog.run(id);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
