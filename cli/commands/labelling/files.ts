import path from 'node:path';
import { codeOf, InputError, messageOf } from '../../../core/errors.ts';
import { writeAtomically } from '../../../recorder/store/atomic-write.ts';
import { exportLabels, type ExportFormat } from '../../../replay/labelling/export.ts';
import { importLabels } from '../../../replay/labelling/import.ts';
import { readLabelFile } from '../../../replay/labelling/label-file.ts';
import { counted, plain, printResult } from '../../print/terminal.ts';
import { openLabels, type LabelOptions } from './open-labels.ts';

export function importFiles(files: string[], options: LabelOptions & { dryRun?: boolean }): void {
  const { catalog, store } = openLabels(options);
  const imported = importLabels(catalog.lab, store, files.map(readLabelFile), options.dryRun);
  const { added, known, notes } = imported;
  printResult(options.json, imported, () => [
    `${options.dryRun ? 'Would add' : 'Added'} ${added}; the lab had ${known} already.`,
    ...notes.map((note) => plain(note)),
  ]);
}

export function exportFile(options: LabelOptions & { output?: string; format?: ExportFormat }): void {
  const { ledger, store } = openLabels(options);
  const format = options.format ?? formatOf(options.output ?? '.csv');
  const { text, count } = exportLabels(ledger, format, options.study);
  if (options.output === undefined)
    return options.json ? printResult(true, { format, count, text }, () => []) : void process.stdout.write(text);
  const file = path.resolve(options.output);
  if (file.startsWith(store.folder + path.sep))
    throw new InputError(`${store.folder} holds the lab's own labels. Export to another folder.`);
  try {
    writeAtomically(file, text);
  } catch (error) {
    throw new InputError(
      `Cannot write ${file}: ${codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}.`,
    );
  }
  printResult(options.json, { format, count, file }, () => [
    `Wrote ${counted(count, format === 'csv' ? 'label' : 'line')} to ${file}`,
  ]);
}

function formatOf(file: string): ExportFormat {
  if (/\.csv$/i.test(file)) return 'csv';
  if (/\.(jsonl|ndjson)$/i.test(file)) return 'jsonl';
  throw new InputError(`${file} ends in neither .csv nor .jsonl. Rename it, or give --format.`);
}
