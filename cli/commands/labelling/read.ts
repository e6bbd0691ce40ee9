import { InputError } from '../../../core/errors.ts';
import { knownStudy } from '../../../core/labels/edits.ts';
import type { Ledger } from '../../../core/labels/ledger.ts';
import { disputes, historyOf, standingOn } from '../../../core/labels/queue.ts';
import { statusesOf, UNLABELLED, type LabelState } from '../../../core/labels/state.ts';
import { fileAgreement } from '../../../replay/labelling/file-agreement.ts';
import { labAgreement } from '../../../replay/labelling/lab-agreement.ts';
import { readLabelFile } from '../../../replay/labelling/label-file.ts';
import { labelledItem } from '../../../replay/labelling/pick-runs.ts';
import { accuracyLines, agreementLines } from '../../print/agreement.ts';
import { historyLines, itemLines, type ListedItem } from '../../print/labels.ts';
import { printResult, suggestion } from '../../print/terminal.ts';
import { openLabels, type LabelOptions } from './open-labels.ts';

export function list(runs: string[], options: LabelOptions & { state?: LabelState }): void {
  const { catalog, ledger } = openLabels(options);
  const { study, state, json, dir } = options;
  const inLab = (): string[] =>
    state === 'unlabelled' ? catalog.runs().items.map(({ id }) => id) : [...ledger.items.keys()];
  const named = runs.map((run) => labelledItem(catalog, ledger.items, run));
  const all = listed(
    ledger,
    named.length > 0 ? named : study === undefined ? inLab() : knownStudy(ledger, study).items,
  );
  const items = all.filter((item) => state === undefined || item.state === state);
  const none = state ? `No run is ${state}.` : `No run has a label yet. Try: ${suggestion('label last none', dir)}`;
  printResult(json, items, () => (items.length > 0 ? itemLines(ledger, items) : [none]));
}

export function listDisputes(options: LabelOptions): void {
  const { ledger } = openLabels(options);
  const items = listed(
    ledger,
    disputes(ledger, options.study === undefined ? undefined : knownStudy(ledger, options.study)),
  );
  printResult(options.json, items, () =>
    items.length > 0 ? itemLines(ledger, items) : ['No run waits for a ruling.'],
  );
}

function listed(ledger: Ledger, items: string[]): ListedItem[] {
  const statuses = statusesOf(ledger);
  return items.map((item) => ({ item, ...(statuses.get(item) ?? UNLABELLED), labels: standingOn(ledger, item) }));
}

export function history(run: string | undefined, options: LabelOptions): void {
  const { catalog, ledger } = openLabels(options);
  const item = run === undefined ? undefined : labelledItem(catalog, ledger.items, run);
  const entries = item ? historyOf(ledger, (entry) => 'item' in entry && entry.item === item) : ledger.entries;
  const value = entries.map((entry) => ({ ...entry, undone: ledger.undone.has(entry.id) }));
  printResult(options.json, value, () =>
    entries.length > 0 ? historyLines(ledger, entries) : ['There is no entry yet.'],
  );
}

export function agreement(file: string | undefined, options: LabelOptions): void {
  if (file !== undefined && options.study !== undefined) throw new InputError('Give a file or --study, not both.');
  const { catalog, ledger } = openLabels(options);
  if (file !== undefined) {
    const figures = fileAgreement(readLabelFile(file), ledger.codebook);
    return printResult(options.json, figures, () => agreementLines(figures));
  }
  const figures = labAgreement(catalog, ledger, options.study);
  printResult(options.json, figures, () => [...agreementLines(figures), ...accuracyLines(figures.detectors)]);
}
