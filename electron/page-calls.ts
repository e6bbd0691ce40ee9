import { dialog, ipcMain, type BrowserWindow } from 'electron';
import { z } from 'zod';
import type { PathRequest, WindowCalls } from '../core/window-bridge.ts';
import { themeSchema } from './settings.ts';

type Input<Name extends keyof WindowCalls> = Parameters<WindowCalls[Name]>[0];
type Answers = {
  [Name in keyof WindowCalls]: (
    input: Input<Name>,
  ) => ReturnType<WindowCalls[Name]> | Promise<ReturnType<WindowCalls[Name]>>;
};

const INPUTS: { [Name in keyof WindowCalls]: z.ZodType<Input<Name>> } = {
  choosePath: z.object({
    title: z.string(),
    kind: z.enum(['file', 'folder', 'save']),
    start: z.string().optional(),
    extensions: z.array(z.string()).optional(),
  }),
  describePage: z.object({
    sections: z.array(z.object({ title: z.string(), link: z.string().startsWith('#') })).max(9),
    theme: themeSchema,
    jobs: z.number(),
  }),
  restartEngine: z.undefined(),
};

/** Answers only the window's own top frame, at the address that it was given: never a recorded page in a frame. */
export function answerPage(window: BrowserWindow, address: () => string | undefined, answers: Answers): void {
  const answer = <Name extends keyof WindowCalls>(name: Name): void =>
    ipcMain.handle(`faillab:${name}`, ({ senderFrame }, input: unknown) => {
      if (senderFrame !== window.webContents.mainFrame || senderFrame.url.split('#')[0] !== address())
        throw new Error("Only the app's own page may ask this.");
      return answers[name](INPUTS[name].parse(input));
    });
  (Object.keys(INPUTS) as (keyof WindowCalls)[]).forEach(answer);
}

export async function choosePath(
  window: BrowserWindow,
  { title, kind, start, extensions }: PathRequest,
): Promise<string | null> {
  const filters = extensions && [
    { name: extensions.map((each) => `.${each}`).join(', '), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  const options = { title, defaultPath: start || undefined, filters };
  if (kind === 'save') return (await dialog.showSaveDialog(window, options)).filePath || null;
  const { filePaths } = await dialog.showOpenDialog(window, {
    ...options,
    properties: [kind === 'file' ? 'openFile' : 'openDirectory'],
  });
  return filePaths[0] ?? null;
}
