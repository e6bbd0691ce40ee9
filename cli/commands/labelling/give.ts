import { InputError } from '../../../core/errors.ts';
import { undoable, usableCode } from '../../../core/labels/edits.ts';
import type { Entry } from '../../../core/labels/entry.ts';
import type { Ledger } from '../../../core/labels/ledger.ts';
import { statusesOf } from '../../../core/labels/state.ts';
import { checkedStep, labelledItem } from '../../../replay/labelling/pick-runs.ts';
import { entryLine } from '../../print/labels.ts';
import { printResult } from '../../print/terminal.ts';
import { callerOf, openLabels, type LabelOptions } from './open-labels.ts';

interface VerdictOptions extends LabelOptions {
  also?: string[];
  step?: number;
  note?: string;
}

export function label(run: string, pattern: string, options: VerdictOptions): void {
  give('label', run, pattern, options);
}

export function settle(run: string, pattern: string, options: VerdictOptions): void {
  give('settle', run, pattern, options);
}

function give(type: 'label' | 'settle', run: string, pattern: string, options: VerdictOptions): void {
  const { catalog, ledger, record } = openLabels(options);
  const item = labelledItem(catalog, ledger.items, run);
  const primary = usableCode(ledger.codebook, pattern);
  const also = new Set(options.also?.map((written) => usableCode(ledger.codebook, written)));
  const secondary = [...also].filter((code) => code !== primary);
  const step = checkedStep(catalog, item, options.step);
  print(record({ type, item, primary, secondary, step, note: options.note }), options);
}

export function skip(run: string, options: LabelOptions): void {
  const { catalog, ledger, record } = openLabels(options);
  print(record({ type: 'skip', item: labelledItem(catalog, ledger.items, run) }), options);
}

export function undo(written: string | undefined, options: LabelOptions): void {
  const { ledger, record } = openLabels(options);
  const caller = callerOf(options);
  const [entry, other] = undoable(ledger, caller).filter(({ id }) => id.startsWith(written ?? ''));
  if (written !== undefined && other) throw new InputError(`"${written}" starts more than one id. Give more of it.`);
  if (!entry) {
    const what = written === undefined ? 'nothing' : `no entry "${written}"`;
    throw new InputError(
      `${caller.annotator} has ${what} to take back. \`faillab labels history\` shows who did what.`,
    );
  }
  print(record({ type: 'undo', undoes: entry.id }), options);
}

function print({ entry, ledger }: { entry: Entry; ledger: Ledger }, { json }: LabelOptions): void {
  const status = 'item' in entry ? statusesOf(ledger).get(entry.item) : undefined;
  printResult(json, { ...entry, ...status }, () => [entryLine(ledger, entry)]);
}
