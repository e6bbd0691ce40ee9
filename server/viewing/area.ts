import { z } from 'zod';
import { blobIdSchema } from '../../core/model.ts';
import type { Area, AreaContext } from '../area.ts';
import type { ViewingCalls } from './api.ts';
import { indexOf } from './lab-index.ts';
import { promptEnd } from './prompt-end.ts';
import { readSomeSteps } from './step-readings.ts';
import { Trash } from './trash.ts';

const MOST_STEPS = 100;
const ids = z.array(z.string());

export function viewingArea({ catalog, announce }: AreaContext): Area<ViewingCalls> {
  const index = indexOf(catalog);
  const trash = new Trash(catalog);
  const changingTrash = <T>(change: () => T): T => {
    try {
      return change();
    } finally {
      announce('trash');
    }
  };
  return {
    calls: {
      libraryChanges: {
        input: z.object({ since: z.object({ launch: z.string(), revision: z.number() }).optional() }),
        async run({ since }) {
          await index.refresh(since === undefined);
          return index.changesSince(since);
        },
      },
      stepReadings: {
        input: z.object({ run: z.string(), from: z.int().min(1), count: z.int().min(1).max(MOST_STEPS) }),
        run: ({ run, from, count }) => readSomeSteps(catalog, run, from, count),
      },
      promptEnd: { input: z.object({ blob: blobIdSchema }), run: ({ blob }) => promptEnd(catalog.lab, blob) },
      moveToTrash: {
        input: z.object({ runs: ids, campaigns: ids }),
        run: (chosen) => changingTrash(() => trash.take(chosen)),
      },
      trash: { input: z.undefined(), run: () => trash.list() },
      restoreFromTrash: {
        input: z.object({ deletion: z.string() }),
        run: ({ deletion }) => changingTrash(() => trash.restore(deletion)),
      },
      emptyTrash: {
        input: z.object({ deletions: ids }),
        run: ({ deletions }) => changingTrash(() => trash.remove(deletions)),
      },
    },
    close: () => index.close(),
  };
}
