import { InputError } from '../../../core/errors.ts';
import { codeWithId, type Codebook } from '../../../core/labels/codebook.ts';
import { addCode, knownCode, mergeCode, rewordCode, type Wording } from '../../../core/labels/edits.ts';
import type { Draft } from '../../../core/labels/entry.ts';
import { codebookLines, entryLine } from '../../print/labels.ts';
import { printResult } from '../../print/terminal.ts';
import { openLabels, type LabelOptions } from './open-labels.ts';

type WordingOptions = LabelOptions & Partial<Wording>;

export function list(options: LabelOptions): void {
  const { codebook } = openLabels(options).ledger;
  printResult(options.json, codebook, () => codebookLines(codebook));
}

export function add(name: string, options: WordingOptions): void {
  const { definition = '', example = '' } = options;
  change(options, (codebook) => addCode(codebook, { name, definition, example }));
}

export function edit(code: string, options: WordingOptions): void {
  if ((options.name ?? options.definition ?? options.example) === undefined)
    throw new InputError('Give --name, --definition or --example.');
  change(options, (codebook) => rewordCode(codebook, code, options));
}

export function merge(code: string, into: string, options: LabelOptions): void {
  change(options, (codebook) => mergeCode(codebook, code, into));
}

export function retire(code: string, options: LabelOptions): void {
  change(options, (codebook) => ({ type: 'retire', code: knownCode(codebook, code).id }));
}

export function restore(code: string, options: LabelOptions): void {
  change(options, (codebook) => ({ type: 'restore', code: knownCode(codebook, code).id }));
}

function change(options: LabelOptions, draftOf: (codebook: Codebook) => Draft): void {
  const labels = openLabels(options);
  const { entry, ledger } = labels.record(draftOf(labels.ledger.codebook));
  printResult(options.json, 'code' in entry && codeWithId(ledger.codebook, entry.code), () => [
    entryLine(ledger, entry),
  ]);
}
