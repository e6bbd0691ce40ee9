import { ofType } from '../../core/events.ts';
import type { Lab } from '../../recorder/store/lab.ts';

/** Whether a run's recorded traffic has a site that no bundle holds, and that its reader may be unable to reach. */
export function hasRecordedSite(lab: Lab, id: string): boolean {
  const task = lab.manifest(id)?.task;
  if (task?.surface !== 'web') return false;
  const origins = new Set(ofType(lab.events(id), 'network').map(({ url }) => URL.parse(url)?.origin));
  return origins.size > (task.start.serve === undefined ? 0 : 1);
}
