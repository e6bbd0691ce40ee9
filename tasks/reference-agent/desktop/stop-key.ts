import type { XConnection } from '../../linux-desktop/x11/connection.ts';
import { Keymap } from '../../linux-desktop/x11/keymap.ts';
import { keysymOf } from '../../linux-desktop/x11/keysyms.ts';

/** Escape, taken as a global shortcut, so that the user can stop an agent that has the pointer. */
export class StopKey {
  readonly signal: AbortSignal;
  private readonly x: XConnection;
  private readonly keycode: number | undefined;

  static async watch(x: XConnection): Promise<StopKey> {
    const key = new StopKey(x, (await Keymap.read(x)).find(keysymOf('Escape') ?? 0, 0));
    await key.grab();
    return key;
  }

  private constructor(x: XConnection, keycode: number | undefined) {
    const controller = new AbortController();
    this.x = x;
    this.keycode = keycode;
    this.signal = controller.signal;
    x.client.on('event', ({ name }) => name === 'KeyPress' && controller.abort('The user pressed Escape.'));
  }

  /** An Escape that is sent meanwhile goes to the app. */
  async releasedFor(send: () => Promise<void>): Promise<void> {
    if (this.keycode) this.x.client.UngrabKey(this.x.root, this.keycode, 0);
    await this.x.sync();
    await send().finally(() => this.grab());
  }

  /** An Escape that is sent meanwhile has been heard by the time that this resolves. */
  async heardAfter(send: () => Promise<void>): Promise<void> {
    await send();
    await this.x.sync();
  }

  /** Where another program has the key, the agent goes without it. */
  private async grab(): Promise<void> {
    const { x, keycode } = this;
    if (keycode) await x.ask<void>((done) => x.client.GrabKey(x.root, 0, 0, keycode, 1, 1, done)).catch(() => {});
  }
}
