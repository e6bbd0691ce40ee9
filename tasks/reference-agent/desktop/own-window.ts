import type { Arrangement, SystemWindow } from '../../linux-desktop/x11/windows.ts';

const FILE_NAME = /[\p{L}\d_-]+\.\p{L}{2,5}\b/gu;

/** The window to work in: the one whose title has a file that the instruction names, or else the one in front. */
export function chooseWindow({ windows, active }: Arrangement, instruction = ''): SystemWindow | undefined {
  const filesIn = (text: string): string[] => text.match(FILE_NAME) ?? [];
  const named = filesIn(instruction);
  const mains = windows.filter(({ owner }) => !windows.some(({ handle }) => handle === owner));
  return (
    mains.findLast(({ title }) => filesIn(title).some((file) => named.includes(file))) ??
    mains.find((main) => active && belongsTo(active, main, { windows })) ??
    mains.findLast(({ shown }) => shown)
  );
}

/** Whether a window is the main one, a dialog of it, or a dialog of such a dialog. */
export function belongsTo(
  window: SystemWindow,
  main: SystemWindow,
  { windows }: Pick<Arrangement, 'windows'>,
): boolean {
  if (window.handle === main.handle) return true;
  const owner = windows.find(({ handle }) => handle === window.owner);
  return owner !== undefined && belongsTo(owner, main, { windows: windows.filter((other) => other !== owner) });
}
