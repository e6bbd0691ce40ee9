import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault, messageOf } from '../../../core/errors.ts';
import type { EventOf } from '../../../core/events.ts';
import { until } from '../../waiting.ts';
import type { Desktop, DesktopLogs } from './desktop.ts';
import { nativeSchema } from './native.ts';
import type { ScreenWatcher } from './screen-watcher.ts';

/** How long a menu, or a change of focus, that the recording had is waited for. */
const PATIENCE_MS = 3000;
/** The calls of one reply share one time, though the agent took a while over each. */
const ASSUMED_GAP_MS = 100;

/** Sends recorded inputs again, through the worker. */
export class InputSender {
  private readonly desktop: Desktop;
  private readonly logs: DesktopLogs;
  private readonly screen: ScreenWatcher;
  private lastWait = '';

  constructor(desktop: Desktop, logs: DesktopLogs, screen: ScreenWatcher) {
    this.desktop = desktop;
    this.logs = logs;
    this.screen = screen;
  }

  async deliver(recorded: Pick<EventOf<'input'>, 'input' | 'via' | 'window' | 'native'>): Promise<string | undefined> {
    const { input, via } = recorded;
    const { layouts, inputs, sink, signal } = this.logs;
    const native = nativeSchema.safeParse(recorded.native ?? {}).data;
    if (!native) return 'it was not recorded on a desktop';
    if ('phase' in input && input.phase === 'down' && via === 'device') {
      await this.keepOrder(input.kind === 'key' ? recorded.window : undefined, native.menu === true);
    }
    if (native.assumed && input.kind !== 'pointer') await sleep(ASSUMED_GAP_MS, undefined, { signal });
    const handle = layouts.current.windows.find(({ id }) => id === recorded.window)?.handle;
    const t = sink.now();
    try {
      await (await this.desktop.worker()).ask('send', { input, native, handle });
    } catch (error) {
      if (error instanceof LabFault) throw error;
      return messageOf(error);
    }
    if (!this.desktop.passive) inputs.add({ t, input, via, by: 'program', native });
    return undefined;
  }

  /** As the player waits for a window to open, so that a slower machine keeps the order. It waits once for each change. */
  private async keepOrder(focus: string | undefined, menu: boolean): Promise<void> {
    const { layouts, signal } = this.logs;
    const wait = `${focus} ${menu}`;
    const ready = (): boolean =>
      menu ? layouts.current.menus.length > 0 : focus === undefined || layouts.current.active?.id === focus;
    if (wait !== this.lastWait) await until(ready, PATIENCE_MS, signal);
    this.lastWait = wait;
    // The input may close the menu, and then its items can no longer be read.
    if (menu && this.screen.latest?.layout !== layouts.current) await this.screen.refresh();
  }
}
