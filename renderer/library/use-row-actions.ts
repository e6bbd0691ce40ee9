import { compareLink } from '../campaign/compare-link.ts';
import { useWorkspace } from '../data/workspace.ts';
import { useShortcuts, type Shortcut } from '../parts/keys.ts';
import { toast } from '../parts/toast.tsx';
import { campaignLink, go, runLink } from '../route.ts';
import { deleteAfterAsking } from './deleting.tsx';
import type { Selection } from './use-selection.ts';

/** What can be done to a list's rows, and the keys for it. With no `list` on show there are no keys. */
export function useRowActions(
  list: 'runs' | 'campaigns' | undefined,
  rows: readonly { id: string }[],
  selection: Selection,
): { remove: () => void; compare: () => void } {
  const workspace = useWorkspace();
  const { cursor, chosen, subjects } = selection;
  const removeSubjects = async (): Promise<void> => {
    if (!list || !(await deleteAfterAsking(workspace, { [list]: subjects }))) return;
    const gone = new Set(subjects);
    const next = rows.findIndex(({ id }, at) => at >= cursor && !gone.has(id));
    selection.clear();
    selection.moveTo(next < 0 ? rows.findLastIndex(({ id }) => !gone.has(id)) : next);
  };
  const remove = (): void => void removeSubjects();
  const compare = (): void => {
    const [a, b, more] = chosen;
    if (a && b && !more) go(compareLink(a, b));
    else toast({ text: 'Select two runs with `x`, then compare them.' });
  };
  const open = (): void => {
    const row = rows[cursor];
    if (row) go((list === 'runs' ? runLink : campaignLink)(row.id));
  };
  const shortcuts: Shortcut[] = [
    ...selection.shortcuts,
    { keys: { Enter: open }, hint: ['Enter', 'open'] },
    { keys: { Delete: remove, Backspace: remove }, hint: ['Del', 'delete'] },
  ];
  if (list === 'runs') shortcuts.push({ keys: { c: compare }, hint: ['C', 'compare two'] });
  useShortcuts(list ? shortcuts : []);
  return { remove, compare };
}
