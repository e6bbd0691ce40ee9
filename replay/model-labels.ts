import { ledgerOf } from '../core/labels/ledger.ts';
import type { Run } from '../core/run.ts';
import type { Opinion } from '../diagnosis/judge/reply.ts';
import type { LabelStore } from '../recorder/store/labels.ts';

/** A model's latest opinion of a run. */
export interface ModelLabel extends Opinion {
  kind: 'model-labelled';
  model: string;
  at: string;
}

export type LabelledRun = Run & { modelLabels?: ModelLabel[] };

export function saveOpinion(store: LabelStore, model: string, run: string, { label, step, reason }: Opinion): void {
  // Blind: the judge is shown no finding and nobody's label.
  store.record(
    { annotator: model, kind: 'model' },
    { type: 'label', item: run, primary: label, step, note: reason, blind: true },
  );
}

export function withModelLabels(store: LabelStore, runs: Run[]): LabelledRun[] {
  const { items } = ledgerOf(store.read().entries);
  return runs.map((run) => {
    const modelLabels = items.get(run.id)?.models.map(({ annotator, primary, step, note, at }): ModelLabel => {
      return { kind: 'model-labelled', model: annotator, label: primary, step, reason: note, at };
    });
    return modelLabels?.length ? { ...run, modelLabels } : run;
  });
}
