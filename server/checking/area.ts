import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { z } from 'zod';
import { codeOf, InputError } from '../../core/errors.ts';
import type { AgentCommand } from '../../core/run.ts';
import type { SourceCheck } from '../../core/source-check.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { isWithin, projectOf } from '../../replay/check/folders.ts';
import { LANGUAGES } from '../../replay/check/kinds.ts';
import { borrowedIn } from '../../replay/trust/trust.ts';
import type { Area, AreaContext } from '../area.ts';
import { NotFound } from '../queries.ts';
import { isFolder, typedPath } from '../work/files.ts';
import type { CheckingCalls } from './api.ts';
import type { Answer, Request } from './worker-main.ts';

const MOST_AT_ONCE = 2;
const MOST_MINUTES = 4;
const ofRun = z.object({ run: z.string() });

export function checkingArea({ catalog }: AreaContext): Area<CheckingCalls> {
  const workers = new Set<Worker>();

  async function inWorker(workerData: Request): Promise<SourceCheck> {
    if (workers.size >= MOST_AT_ONCE) throw new InputError('Other checks are under way. Try again when one has ended.');
    const worker = new Worker(inPackage('dist/engine/check-worker.js'), { workerData });
    const timer = setTimeout(() => void worker.terminate(), MOST_MINUTES * 60_000);
    workers.add(worker);
    try {
      const answer = await new Promise<Answer>((resolve, reject) => {
        const stopped = (why: string): void => resolve({ refusal: `The check ${why}. Name a smaller folder.` });
        worker.once('message', resolve);
        worker.once('exit', () => stopped(`was stopped: it may take ${MOST_MINUTES} minutes`));
        worker.once('error', (error) =>
          codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? stopped('ran out of memory') : reject(error),
        );
      });
      if ('refusal' in answer) throw new InputError(answer.refusal);
      return answer.check;
    } finally {
      clearTimeout(timer);
      workers.delete(worker);
    }
  }

  return {
    calls: {
      agentFolder: {
        input: ofRun,
        run({ run }) {
          const manifest = catalog.manifest(run);
          return manifest?.agent && !borrowedIn(manifest)?.agent ? folderOf(manifest.agent) : null;
        },
      },
      checkSource: {
        input: ofRun.extend({ path: z.string() }),
        run({ run: id, path: written }) {
          const run = catalog.run(id);
          if (!run) throw new NotFound(`There is no ended run "${id}" in ${catalog.lab.folder}.`);
          if (!written.trim()) throw new InputError("Name the folder of the agent's source.");
          return inWorker({ lab: catalog.lab.folder, run, path: typedPath(written) });
        },
      },
    },
    async close() {
      await Promise.all([...workers].map((worker) => worker.terminate()));
    },
  };
}

/** The project of the script that its command names, or else where it was started. Never all of a home folder. */
function folderOf({ command, cwd }: AgentCommand): string | null {
  const script = command
    .map((word) => path.resolve(cwd, word))
    .find((file) => path.extname(file) in LANGUAGES && fs.existsSync(file));
  const folder = script ? projectOf(path.dirname(script)) : cwd;
  return isFolder(folder) && !isWithin(folder, os.homedir()) ? folder : (script ?? null);
}
