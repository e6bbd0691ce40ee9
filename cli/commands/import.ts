import { InputError } from '../../core/errors.ts';
import { describeImport, describePassedOver, type ImportedFile, type ImportReport } from '../../core/importing.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import { importFiles } from '../../replay/import-files.ts';
import { EXIT } from '../exit-codes.ts';
import { interruptSignal } from '../interrupt.ts';
import type { CommonOptions } from '../options.ts';
import { listLines, runLines } from '../print/run.ts';
import { colors, counted, plain, printResult, say, suggestion } from '../print/terminal.ts';

export async function importCommand(paths: string[], { json, dir }: CommonOptions): Promise<void> {
  const lab = new Lab(labFolder(dir));
  const signal = interruptSignal();
  const report = await importFiles(lab, paths, { signal, onProgress: sayProgress });
  const refusals = report.files.filter(({ problem }) => problem !== undefined).map(describeFile);
  const catalog = new Catalog(lab);
  const runs = [...new Set(report.files.flatMap((file) => file.runs))].flatMap((id) => catalog.run(id) ?? []);
  if (runs.length === 0 && refusals.length > 0)
    throw new InputError(
      refusals.length === 1 ? refusals[0] : `None of the ${refusals.length} files could be imported.`,
    );

  const passedOver = describePassedOver(report);
  if (passedOver) say(colors.dim(plain(passedOver)));
  const [first] = runs;
  const only = runs.length === 1 || (report.total === 1 && report.files[0]?.about) ? first : undefined;
  const shown = report.files.flatMap((file) => file.campaigns)[0];
  printResult(json, runs, () => [
    ...(first ? [...(only ? runLines(only) : listLines(runs)), ''] : []),
    describeImport(report),
    // Progress has long scrolled past them.
    ...(report.total > 1 ? refusals.map((refusal) => `  ${refusal}`) : []),
    ...(first ? [`Next: ${suggestion(`show ${only?.id ?? shown ?? 'RUN'}`, dir)}, or ${suggestion('app', dir)}`] : []),
  ]);
  if (signal.aborted) process.exitCode = EXIT.interrupted;
  else if (refusals.length > 0) process.exitCode = EXIT.badInput;
}

function sayProgress({ files, total }: ImportReport): void {
  const file = files.at(-1);
  if (!file) return total > 1 ? say(`Importing ${counted(total, 'file')}`) : undefined;
  const place = `${String(files.length).padStart(String(total).length)}/${total}`;
  if (total > 1)
    say(`${colors.dim(place)}  ${file.problem === undefined ? describeFile(file) : colors.red(describeFile(file))}`);
  for (const note of file.notes) say(`note: ${plain(note, 1000)}`);
}

function describeFile({ name, what, runs, again, problem }: ImportedFile): string {
  const brought = runs.length === 1 ? `run ${runs[0]}` : counted(runs.length, 'run');
  return plain(`${name}: ${problem ?? `${what}, ${brought}${again ? ', already in the lab' : ''}`}`, 1000);
}
