import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { isForImport } from '../../recorder/import/find.ts';
import { openSource } from '../../recorder/import/source.ts';
import type { Area, AreaContext } from '../area.ts';
import { typedPath } from '../work/files.ts';
import type { ImportingCalls } from './api.ts';
import { ImportJob } from './import-job.ts';

const LARGEST_BODY = 8 * 2 ** 20;
const MOST_KEPT = 20;

export function importingArea({ catalog }: AreaContext): Area<ImportingCalls> {
  const jobs = new Map<string, ImportJob>();
  const jobOf = (ticket: string): ImportJob => {
    const job = jobs.get(ticket) ?? new ImportJob();
    for (const [old, { ended }] of jobs) if (ended && old !== ticket && jobs.size > MOST_KEPT) jobs.delete(old);
    jobs.set(ticket, job);
    return job;
  };
  const ticket = z.string().max(100);

  return {
    calls: {
      isRecording: {
        input: z.union([z.object({ path: z.string() }), z.object({ base64: z.string() })]),
        run(input) {
          if ('base64' in input)
            return isForImport({ path: '', isFolder: false, head: Buffer.from(input.base64, 'base64') });
          try {
            return isForImport(openSource(typedPath(input.path)));
          } catch {
            // Whatever opens it instead says why it cannot be read.
            return false;
          }
        },
      },
      sendImport: {
        input: z.object({ ticket, name: z.string(), base64: z.string() }),
        maxBytes: LARGEST_BODY,
        run: ({ ticket, name, base64 }) => jobOf(ticket).receive(name, Buffer.from(base64, 'base64')),
      },
      startImport: {
        input: z.object({ ticket, sent: z.array(z.string()), paths: z.array(z.string().trim().min(1)) }),
        maxBytes: LARGEST_BODY,
        run: ({ ticket, sent, paths }) => jobOf(ticket).start(catalog.lab, sent, paths.map(typedPath)),
      },
      importProgress: {
        input: z.object({ ticket, from: z.int().min(0) }),
        run({ ticket, from }) {
          const job = jobs.get(ticket);
          if (!job) throw new InputError('The lab was started again during this import. Import the same files again.');
          return job.read(from);
        },
      },
      stopImport: { input: z.object({ ticket }), run: ({ ticket }) => jobOf(ticket).stop() },
    },
    async close() {
      await Promise.all([...jobs.values()].map((job) => job.stop()));
    },
  };
}
