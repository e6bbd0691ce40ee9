import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { InputError } from '../../core/errors.ts';
import { describeExport } from '../../core/export.ts';
import { Scope } from '../../recorder/process/scope.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import { chooseFormat, usualName } from '../../replay/export/choose-format.ts';
import { checkedTarget, prepareExport, saveExport } from '../../replay/export/prepare-export.ts';
import { subjectOf } from '../../replay/export/subject.ts';
import { EXIT } from '../exit-codes.ts';
import { interruptSignal } from '../interrupt.ts';
import type { CommonOptions } from '../options.ts';
import { colors, plain, printResult, say } from '../print/terminal.ts';

export interface ExportFlags extends CommonOptions {
  output?: string;
  format?: string;
  secret?: string[];
  pixels: boolean;
  maxSize?: number;
  dryRun?: boolean;
  yes?: boolean;
}

export async function exportTo(written: string, options: ExportFlags): Promise<void> {
  const { output, secret: secrets, pixels, maxSize: maxBytes, dryRun, json } = options;
  if (output === '-') throw new InputError('An export cannot go to standard output. Name a file with -o.');
  const lab = new Lab(labFolder(options.dir));
  const inFolder =
    output !== undefined && (/[/\\]$/.test(output) || (fs.existsSync(output) && fs.statSync(output).isDirectory()));
  const format = chooseFormat(options.format, inFolder ? undefined : output);
  const subject = subjectOf(new Catalog(lab), written);
  const file = path.resolve(output ?? '', output === undefined || inFolder ? usualName(subject, format) : '');
  checkedTarget(file);

  const [scope, signal] = [new Scope(), interruptSignal()];
  try {
    say(`Preparing ${subject.campaign ? `campaign ${subject.campaign.id}` : `run ${subject.run.id}`}…`);
    const settings = { format, name: path.basename(file), secrets, pixels, maxBytes, signal, scope };
    const prepared = await prepareExport(lab, subject, settings);
    const preview = describeExport(prepared.summary).flatMap(({ title, lines }) => [
      colors.bold(title),
      ...lines.map((line) => `  ${plain(line, Infinity)}`),
    ]);
    preview.forEach(json ? say : (line) => console.log(line));
    const asks = process.stdin.isTTY && process.stderr.isTTY && !options.yes && !json;
    const writes = !dryRun && (!asks || (await agrees(`${fs.existsSync(file) ? 'Replace' : 'Write'} ${file}?`)));
    if (writes) saveExport(prepared, file);
    printResult(json, { file, written: writes, ...prepared.summary }, () => [
      writes ? `Wrote ${file}` : 'Nothing was written.',
    ]);
  } catch (error) {
    if (!signal.aborted) throw error;
    printResult(json, { error: 'Stopped. Nothing was written.' }, () => ['Nothing was written.']);
    process.exitCode = EXIT.interrupted;
  } finally {
    await scope.close();
  }
}

/** Ctrl-C and Ctrl-D mean no. */
async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('no')));
  try {
    const answer = terminal.question(`${question} [Y/n] `, { signal: interruptSignal() }).catch(() => 'no');
    return /^(y(es)?)?$/i.test((await Promise.race([answer, closed])).trim());
  } finally {
    terminal.close();
  }
}
