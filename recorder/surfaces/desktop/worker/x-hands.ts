import { setTimeout as sleep } from 'node:timers/promises';
import type { Extensions } from 'x11';
import type { XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { Keymap, MASK } from '../../../../tasks/linux-desktop/x11/keymap.ts';
import { keysymOf } from '../../../../tasks/linux-desktop/x11/keysyms.ts';
import type { Native } from '../native.ts';
import { Clipboard } from '../x11/clipboard.ts';
import { BUTTONS } from '../x11/event-decoder.ts';
import { WINDOW_MESSAGES } from '../x11/input-watcher.ts';
import { EVENT } from '../x11/record.ts';

/** An app looks a keycode up when it gets round to the event, so a borrowed one keeps its meaning this long. */
const BORROW_MS = 500;
const CONTROL_CHARACTERS: Record<string, string> = { '\n': 'Enter', '\t': 'Tab', '\b': 'Backspace' };
/** Tells the window manager that a person asks, so that it does not refuse. */
const FROM_PAGER = 2;

/** What nut-js cannot send exactly on X11: any character, further buttons, and events addressed to one window. */
export class XHands {
  readonly clipboard: Clipboard;
  private readonly x: XConnection;
  private readonly xtest: Extensions['xtest'];
  private readonly keymap: Keymap;
  private readonly spare: number[];
  /** When each borrowed keycode was last used, the longest ago first. */
  private readonly borrowed = new Map<number, number>();
  private stopRepeats: boolean;

  static async open(x: XConnection, isPrivate: boolean): Promise<XHands> {
    return new XHands(x, await x.extension('xtest'), await Keymap.read(x), isPrivate);
  }

  private constructor(x: XConnection, xtest: Extensions['xtest'], keymap: Keymap, isPrivate: boolean) {
    this.x = x;
    this.clipboard = new Clipboard(x);
    this.xtest = xtest;
    this.keymap = keymap;
    this.spare = keymap.spare();
    this.stopRepeats = isPrivate;
  }

  /** A held key's repeats are in the recording already, so a private server is told not to add its own. */
  async beforeKey(): Promise<void> {
    if (!this.stopRepeats) return;
    this.stopRepeats = false;
    this.x.client.ChangeKeyboardControl({ autoRepeatMode: 0 });
    await this.x.sync();
  }

  /** Whether the key is the usual one of its name, which is the only one that nut-js can press. */
  isPlain(key: string, keysym = keysymOf(key)): boolean {
    return keysym !== undefined && keysym === keysymOf(key) && this.keymap.find(keysym, 0) !== undefined;
  }

  /** Resolves to how to release it. */
  async pressKey(key: string, keysym = keysymOf(key)): Promise<() => Promise<void>> {
    if (!keysym) throw new Error(`X11 has no key ${key}`);
    const { keyMask: state } = await this.x.pointer();
    const shifted = state & MASK.Shift ? undefined : this.keymap.find(keysym, state | MASK.Shift);
    const plain = this.keymap.find(keysym, state);
    const shift =
      plain === undefined && shifted !== undefined ? this.keymap.find(keysymOf('Shift') ?? 0, 0) : undefined;
    const keycode = plain ?? shifted ?? (await this.borrow(keysym));
    if (this.borrowed.delete(keycode)) this.borrowed.set(keycode, performance.now());
    if (shift) await this.fake(EVENT.keyDown, shift);
    await this.fake(EVENT.keyDown, keycode);
    if (shift) await this.fake(EVENT.keyUp, shift);
    return () => this.fake(EVENT.keyUp, keycode);
  }

  async type(text: string): Promise<void> {
    for (const character of text.replace(/\r\n?/g, '\n')) {
      const release = await this.pressKey(CONTROL_CHARACTERS[character] ?? character);
      await release();
    }
  }

  async pressButton(name: keyof typeof BUTTONS): Promise<() => Promise<void>> {
    await this.fake(EVENT.buttonDown, BUTTONS[name]);
    return () => this.fake(EVENT.buttonUp, BUTTONS[name]);
  }

  async sendEvent(window: number, sent: NonNullable<Native['sent']>, keysym?: number): Promise<void> {
    const event = Buffer.from(sent.event, 'base64');
    event.writeUInt32LE(this.x.root, 8);
    event.writeUInt32LE(window, 12);
    if (keysym) event.writeUInt8(this.keymap.find(keysym, event.readUInt16LE(28)) ?? (await this.borrow(keysym)), 1);
    this.x.client.SendEvent(window, sent.propagate, sent.mask, event);
    await this.x.sync();
  }

  async askWindowManager(op: 'focus' | 'close', window: number): Promise<void> {
    const { x } = this;
    const data = op === 'focus' ? [FROM_PAGER, 0] : [0, FROM_PAGER];
    x.client.SendClientMessage(x.root, window, await x.atom(WINDOW_MESSAGES[op]), 32, data);
    await x.sync();
  }

  async restore(): Promise<void> {
    for (const keycode of this.borrowed.keys()) this.remap(keycode, 0);
    this.borrowed.clear();
    await this.x.sync();
  }

  private async borrow(keysym: number): Promise<number> {
    const unused = this.spare.find((keycode) => !this.borrowed.has(keycode));
    const [keycode, usedAt] = unused === undefined ? ([...this.borrowed][0] ?? []) : [unused, -Infinity];
    if (keycode === undefined || usedAt === undefined) throw new Error('the keyboard has no spare key to type it with');
    await sleep(Math.max(0, usedAt + BORROW_MS - performance.now()));
    this.remap(keycode, keysym);
    this.borrowed.delete(keycode);
    this.borrowed.set(keycode, performance.now());
    return keycode;
  }

  /** With the keysym at both levels, so that Shift makes no difference. */
  private remap(keycode: number, keysym: number): void {
    this.x.client.ChangeKeyboardMapping(keycode, 2, [keysym, keysym]);
    this.keymap.set(keycode, [keysym, keysym]);
  }

  private fake(type: number, detail: number): Promise<void> {
    this.xtest.FakeInput(type, detail, 0, 0, 0, 0);
    return this.x.sync();
  }
}
