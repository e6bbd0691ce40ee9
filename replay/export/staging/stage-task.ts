import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { Manifest } from '../../../core/run.ts';
import { secretNames } from '../../secrets/named.ts';
import { isArchive, isPicture, rewritten } from '../../secrets/payloads.ts';
import { isCode, LARGEST_READ, PLACE } from './contents.ts';
import type { Staging } from './staging.ts';
import { Tally } from './tally.ts';
import type { PackedTask } from './task-files.ts';

export interface StagedTask extends Pick<Manifest, 'task' | 'taskFile'> {
  tally: Tally;
  files: number;
}

/** Writes a task and its files, redacted, into a folder of the staged lab. */
export function stageTask(packed: PackedTask, fileName: string, folder: string, staging: Staging): StagedTask {
  const { redactor, codeRedactor, finder, report } = staging;
  const tally = new Tally();
  const placeOf = (name: string): string => {
    const parts = name.split('/').map((part) => finder.text(part));
    for (const { names } of parts) tally.add(names, PLACE.files);
    return path.posix.join(folder, ...parts.map(({ text }) => text));
  };
  const inLab = (name: string): string => path.join(staging.to.folder, name);
  for (const name of ['', ...packed.folders]) fs.mkdirSync(inLab(placeOf(name)), { recursive: true });
  report.leftOut.push(...packed.leftOut);

  let files = 0;
  const unread: string[] = [];
  for (const [name, file] of packed.files) {
    // It is written anew below, without the values of its secrets.
    if (name === fileName) continue;
    const { size, mode } = fs.statSync(file);
    if (size > LARGEST_READ) {
      report.leftOut.push({ what: name, why: `it is over ${LARGEST_READ >> 20} MB, and too large to be searched` });
      continue;
    }
    const original = read(file);
    const { content, names } = isPicture(original)
      ? { content: original, names: [] }
      : rewritten(isCode(file) ? codeRedactor : redactor, original, false);
    if (isArchive(original) || isPicture(original)) unread.push(name);
    tally.add(names, PLACE.files);
    const target = inLab(placeOf(name));
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, content, { mode: mode | 0o600 });
    files++;
  }
  if (unread.length > 0) {
    const more = unread.length > 3 ? ` and ${unread.length - 3} more` : '';
    report.warnings.push(
      `The task's pictures, PDFs and archives go in as they are, and were not searched: ${unread.slice(0, 3).join(', ')}${more}.`,
    );
  }

  const { secrets, ...rest } = packed.task;
  const { value, names } = codeRedactor.value(rest);
  tally.add(names, PLACE.task);
  const task = { ...value, ...(secrets !== undefined && { secrets: secretNames(secrets) }) };
  const taskFile = placeOf(fileName);
  fs.writeFileSync(inLab(taskFile), stringify(task));
  return { task, taskFile, tally, files };
}

function read(file: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new InputError(
      `Cannot read the task's file ${file}: ${messageOf(error)}. Make it readable, or move it away.`,
    );
  }
}
