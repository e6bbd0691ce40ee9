import { InputError } from '../../../core/errors.ts';
import { knownStudy, openStudy } from '../../../core/labels/edits.ts';
import type { Ledger } from '../../../core/labels/ledger.ts';
import { didNotPass, progressOf, queueOf } from '../../../core/labels/queue.ts';
import { DEFAULT_RATERS } from '../../../core/labels/study.ts';
import type { Catalog } from '../../../replay/catalog.ts';
import { runsNamed } from '../../../replay/labelling/pick-runs.ts';
import { studyLines } from '../../print/labels.ts';
import { plain, printResult, suggestion } from '../../print/terminal.ts';
import { callerOf, openLabels, type LabelOptions } from './open-labels.ts';

interface StudyOptions extends LabelOptions {
  all?: boolean;
  failed?: boolean;
  raters?: number;
  blind?: boolean;
  close?: boolean;
  reopen?: boolean;
}

export function list(options: LabelOptions): void {
  const { ledger } = openLabels(options);
  const studies = ledger.studies.map((study) => ({ ...study, progress: progressOf(ledger, study) }));
  const none = `There is no study yet. Try: ${suggestion('study create pilot --failed', options.dir)}`;
  printResult(options.json, studies, () => (studies.length > 0 ? studies.flatMap(studyLines) : [none]));
}

export function create(name: string, runs: string[], options: StudyOptions): void {
  const { catalog, ledger, record } = openLabels(options);
  const { raters = DEFAULT_RATERS, blind = true } = options;
  const items = chosenRuns(catalog, runs, options);
  if (!items) throw new InputError("Name the study's runs or campaigns, or give --failed or --all.");
  print(record(openStudy(ledger, { name, items, raters, blind })).ledger, name, options);
}

export function edit(name: string, runs: string[], options: StudyOptions): void {
  const { catalog, ledger, record } = openLabels(options);
  const study = knownStudy(ledger, name);
  const held = new Set(study.items);
  const items = chosenRuns(catalog, runs, options)?.filter((item) => !held.has(item));
  const change = {
    items,
    raters: options.raters,
    blind: options.blind,
    closed: options.reopen ? false : options.close,
  };
  if (Object.values(change).every((value) => value === undefined))
    throw new InputError('Name runs to add, or give --raters, --blind, --no-blind, --close or --reopen.');
  print(record({ type: 'study', study: study.name, ...change }).ledger, name, options);
}

export function queue(name: string, options: LabelOptions): void {
  const { catalog, ledger } = openLabels(options);
  const study = knownStudy(ledger, name);
  const { annotator } = callerOf(options);
  const held = new Set(catalog.lab.runIds());
  const share = study.closed ? [] : queueOf(ledger, study, annotator).filter(({ item }) => held.has(item));
  const left = ['waiting', 'skipped'].flatMap((wanted) => share.filter(({ state }) => state === wanted));
  printResult(options.json, left, () =>
    left.length > 0
      ? left.map(({ item, state }) => plain(state === 'skipped' ? `${item}  skipped` : item))
      : [plain(`No run of ${study.name} waits for ${annotator}.`)],
  );
}

/** Undefined where none was asked for. */
function chosenRuns(catalog: Catalog, written: string[], { all, failed }: StudyOptions): string[] | undefined {
  if (!all && !failed && written.length === 0) return undefined;
  const swept = all || failed ? catalog.runs().items.filter((run) => all || didNotPass(run)) : [];
  return [...new Set([...runsNamed(catalog, written), ...swept.map(({ id }) => id).reverse()])];
}

function print(ledger: Ledger, name: string, { json }: LabelOptions): void {
  const study = knownStudy(ledger, name);
  const value = { ...study, progress: progressOf(ledger, study) };
  printResult(json, value, () => studyLines(value));
}
