// One check, in a thread of its own: it would keep the server from answering for seconds.
import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../core/errors.ts';
import type { Run } from '../../core/run.ts';
import type { SourceCheck } from '../../core/source-check.ts';
import { Lab } from '../../recorder/store/lab.ts';
import { againstRun } from '../../replay/check/against-run.ts';
import { checkSource } from '../../replay/check/check-source.ts';
import { cluesOf } from '../../replay/check/run-clues.ts';

export interface Request {
  lab: string;
  run: Run;
  path: string;
}
export type Answer = { check: SourceCheck } | { refusal: string };

async function answer({ lab, run, path }: Request): Promise<Answer> {
  try {
    return { check: againstRun(await checkSource(path), cluesOf(new Lab(lab), run)) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

parentPort?.postMessage(await answer(workerData as Request));
