import { test } from '@playwright/test';
import fs from 'node:fs';
import path from 'node:path';

/** The folder in FAILLAB_TASK_DIR, or else a new one that holds these files. */
export function taskFolder(files: () => Record<string, string | Buffer>): string {
  if (process.env.FAILLAB_TASK_DIR) return path.resolve(process.env.FAILLAB_TASK_DIR);
  const folder = test.info().outputPath('task');
  for (const [name, content] of Object.entries(files())) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}
