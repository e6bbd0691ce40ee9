import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { interruptSignal } from '../interrupt.ts';
import { openApp } from '../open-app.ts';
import type { CommonOptions } from '../options.ts';
import { say } from '../print/terminal.ts';

export function app(
  prefer: 'electron' | 'browser',
  { json, dir, port }: CommonOptions & { port?: number },
  route?: string,
): Promise<void> {
  const onUrl = json ? (url: string): void => console.log(JSON.stringify({ url })) : undefined;
  return openApp({ lab: new Lab(labFolder(dir)), route, port, prefer, say, onUrl, signal: interruptSignal() });
}
