import { ledgerOf } from '../../core/labels/ledger.ts';
import type { Change } from '../../server/api.ts';
import type { Workspace } from '../data/workspace.ts';
import { confirm } from '../parts/confirm.tsx';
import { toast, toastError } from '../parts/toast.tsx';
import { countOf } from '../parts/wording.ts';

const NAMED_TASKS = 3;

export function describeContents({ runs, campaigns }: Change): string {
  const counts = [
    campaigns.length > 0 && countOf(campaigns.length, 'campaign'),
    runs.length > 0 && countOf(runs.length, 'run'),
  ];
  return counts.filter(Boolean).join(' and ');
}

/** The names of the open studies that hold any of these runs. Labels that cannot be read stop no deletion. */
async function studiesHolding({ source }: Workspace, runs: Set<string>): Promise<string[]> {
  const stored = await source.call('labelEntries', { annotator: '', blind: true }).catch(() => undefined);
  return ledgerOf(stored?.entries ?? [])
    .studies.filter(({ closed, items }) => !closed && items.some((item) => runs.has(item)))
    .map(({ name }) => name);
}

/** Asks, moves to the trash, and offers to undo that. Resolves to whether anything was deleted. */
export async function deleteAfterAsking(
  workspace: Workspace,
  { runs = [], campaigns = [] }: Partial<Change>,
): Promise<boolean> {
  const { source, index } = workspace;
  const { library } = index.value;
  const chosen = new Set(campaigns);
  const members = library?.campaigns.flatMap((campaign) => (chosen.has(campaign.id) ? campaign.runs : [])) ?? [];
  const all = new Set([...runs, ...members]);
  if (all.size + chosen.size === 0) return false;
  const others = library?.campaigns.filter(({ id }) => !chosen.has(id)) ?? [];
  const orphaned = others.filter((campaign) => campaign.source !== null && all.has(campaign.source)).length;
  const thinned = others.filter((campaign) => campaign.runs.some((id) => all.has(id))).length;
  const going = library?.runs.filter(({ id }) => all.has(id)) ?? [];
  const tasks = [...new Set(going.map(({ task }) => task))];
  const labelled = going.filter(({ labelState }) => labelState !== 'unlabelled').length;
  const studies = await studiesHolding(workspace, all);
  const what = all.size === 1 && chosen.size === 0 ? `run ${runs[0]}` : describeContents({ runs: [...all], campaigns });
  const body = (
    <div className="stack">
      <strong className="clip">{tasks.length > NAMED_TASKS ? countOf(tasks.length, 'task') : tasks.join(', ')}</strong>
      <p>What you delete goes to the lab's trash, and can be restored until you empty that.</p>
      {thinned > 0 && <p>The rate of {countOf(thinned, 'campaign')} will be worked out from the runs that are left.</p>}
      {orphaned > 0 && (
        <p>{countOf(orphaned, 'campaign')} of replays will have no source run, so none will count as reproducing it.</p>
      )}
      {studies.map((name) => (
        <p key={name}>The study “{name}” can take no more ratings of what you delete.</p>
      ))}
      {labelled > 0 && <p>The labels of {countOf(labelled, 'run')} stay in the lab.</p>}
    </div>
  );
  if (!(await confirm({ title: `Delete ${what}?`, body, action: 'Delete', danger: true }))) return false;
  try {
    const { id } = await source.call('moveToTrash', { runs, campaigns });
    toast({ text: `Moved ${what} to the trash.`, action: { label: 'Undo', run: () => restore(workspace, id) } });
    await index.refresh();
    return true;
  } catch (error) {
    toastError(error);
    return false;
  }
}

export async function restore({ source, index }: Workspace, deletion: string): Promise<void> {
  await source.call('restoreFromTrash', { deletion });
  await index.refresh();
}

export async function undoLastDeletion(workspace: Workspace): Promise<void> {
  const [last] = await workspace.source.call('trash');
  if (last) await restore(workspace, last.id);
  toast({ text: last ? `Restored ${describeContents(last)}.` : 'The trash is empty.' });
}
