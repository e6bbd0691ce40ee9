import { isDeepStrictEqual } from 'node:util';
import { InputError, LabFault } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { resultSchema, toRun, type Result, type Run } from '../core/run.ts';
import type { Lab } from '../recorder/store/lab.ts';
import { describeWriteError } from '../recorder/store/run-writer.ts';
import { conclude } from './conclude.ts';

/**
 * Works a finished run's result out again from its events, and stores it if it differs. Gives back `run` itself where
 * nothing changed. A recording that has lost a part is an `InputError`, since the stored result knows more than it does.
 */
export function diagnoseAgain(lab: Lab, run: Run): Run {
  const manifest = lab.manifest(run.id);
  // That the lab was stopped, or could not write, may be known to the manifest alone.
  if (!manifest?.result || run.outcome === 'interrupted' || run.outcome === 'invalid') return run;
  if (manifest.resultOnly) return run;
  const events = lab.events(run.id);
  const result = resultSchema.parse(conclude(lab.recording(manifest.instruction, events), false));
  const lost = lossIn(lab, events, manifest.result, result);
  if (lost) throw new InputError(`Run ${run.id} is left as it was: ${lost}. Restore it from a copy.`);
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(result)), manifest.result)) return run;
  try {
    lab.saveManifest({ ...manifest, result });
  } catch (error) {
    throw new LabFault(describeWriteError(error, lab.folder));
  }
  return toRun(manifest, result, run.video);
}

function lossIn(lab: Lab, events: RunEvent[], stored: Result, fresh: Result): string | undefined {
  const damage = fresh.warnings.find((warning) => !stored.warnings.includes(warning) && warning.endsWith('is damaged'));
  if (damage) return damage.slice(damage.indexOf(': ') + 2);
  if (fresh.outcome === 'interrupted' || fresh.checks.length < stored.checks.length) return 'its events are cut short';
  const blobs = new Set(
    events.map((event) => (event.type === 'model.request' ? event.prompt : event.type === 'snapshot' && event.tree)),
  );
  const gone = [...blobs].find((blob) => blob && !lab.blobs.has(blob));
  return gone ? `a prompt or a screen of it is missing from the lab's blobs (${gone})` : undefined;
}
