import type { Campaign } from '../../core/campaign.ts';
import { formatFault } from '../../core/faults.ts';
import type { Run } from '../../core/run.ts';
import type { Preset } from '../investigating/investigate-dialog.tsx';

/** What a campaign added to its source, so that a check of a fix can be compared with it. */
export function conditionsOf({ runs, mode }: Campaign, source: Run): Preset {
  const [first] = runs;
  const added = mode === 'actions' ? [] : (first?.faults ?? []).slice(source.faults?.length ?? 0);
  const pinned = runs.length > 1 && runs.every(({ seed }) => seed === first?.seed);
  return {
    network: first?.network,
    faults: added.map(formatFault).join('\n'),
    seed: pinned ? String(first?.seed) : '',
  };
}
