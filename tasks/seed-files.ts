import fs from 'node:fs';
import path from 'node:path';
import type { Task } from '../core/task.ts';

/** Writes a task's files into a run's working folder. Links are followed, so that no run can change the originals. */
export function seedFiles(files: NonNullable<Task['files']>, taskFolder: string, workFolder: string): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(workFolder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'string') fs.writeFileSync(file, content);
    else copy(path.resolve(taskFolder, content.from), file);
  }
}

function copy(from: string, to: string): void {
  const status = fs.statSync(from);
  if (status.isDirectory()) {
    fs.mkdirSync(to, { recursive: true });
    for (const name of fs.readdirSync(from)) copy(path.join(from, name), path.join(to, name));
  } else {
    fs.copyFileSync(from, to);
    fs.chmodSync(to, status.mode | 0o200);
  }
}
