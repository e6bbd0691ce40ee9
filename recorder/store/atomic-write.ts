import { randomUUID } from 'node:crypto';
import fs from 'node:fs';

/** A reader sees the old content or the new, never a part, whenever the writer is killed. */
export function writeAtomically(file: string, data: string | Uint8Array): void {
  const partial = `${file}.${randomUUID()}.part`;
  try {
    fs.writeFileSync(partial, data);
    fs.renameSync(partial, file);
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw error;
  }
}
