import { Button, clipboard, keyboard, mouse, providerRegistry, type Key } from '@nut-tree-fork/nut-js';
import { setTimeout as sleep } from 'node:timers/promises';
import { modifierSchema, type InputOf, type Modifier } from '../../../../core/input.ts';
import type { Point } from '../../../../core/ui.ts';
import { NOTCH } from '../native.ts';
import { nutKey } from './nut-keys.ts';
import type { Requests } from './protocol.ts';
import type { XHands } from './x-hands.ts';

const NUT_BUTTONS: Record<string, Button> = { left: Button.LEFT, middle: Button.MIDDLE, right: Button.RIGHT };
/** An app reads the clipboard some time after the keys that paste. */
const PASTE_MS = 300;

type Release = () => Promise<unknown>;

// By default it waits 300 ms at each key and 100 ms at each click.
keyboard.config.autoDelayMs = mouse.config.autoDelayMs = 0;
providerRegistry.getKeyboard().setKeyboardDelay(0);
providerRegistry.getMouse().setMouseDelay(0);

/** Sends inputs with nut-js. Its typing drops Shift and garbles all but ASCII, so text goes another way. */
export class Hands {
  private readonly x: XHands | undefined;
  /** How to let go of each key and button that is down. */
  private readonly held = new Map<string, Release>();
  /** Modifiers that are down only because some input had them, with no press of their own. */
  private readonly implied = new Set<Modifier>();

  constructor(x?: XHands) {
    this.x = x;
  }

  async send({ input, native, handle }: Parameters<Requests['send']>[0]): Promise<void> {
    if (native.sent || input.kind === 'window') {
      if (!this.x || handle === undefined) throw new Error('its window is not open');
      if (native.sent) return this.x.sendEvent(handle, native.sent, native.keysym);
      if (input.kind === 'window' && input.op !== 'open') return this.x.askWindowManager(input.op, handle);
    }
    if (native.clipboard !== undefined && this.x) return this.x.clipboard.offer(native.clipboard);
    if (input.kind === 'text') return this.type(input.text);
    if (input.kind !== 'key' && input.kind !== 'pointer' && input.kind !== 'wheel')
      throw new Error('a desktop has no such input');

    if (input.kind === 'wheel' || input.phase === 'down') await this.imply(input.modifiers);
    if (input.kind === 'key') await this.key(input, native.keysym);
    else if (input.kind === 'pointer') await this.pointer(input);
    else await this.wheel(input);
    if (input.kind === 'wheel' || input.phase === 'up') await this.dropImplied();
  }

  async release(): Promise<void> {
    for (const name of [...this.held.keys()].reverse()) await this.letGo(name);
    await this.x?.restore();
  }

  private async pointer(input: InputOf<'pointer'>): Promise<void> {
    const { phase, button: name = 'left', count } = input;
    await this.moveTo(input);
    if (phase === 'move') return;
    if (phase === 'up') return this.letGo(name);
    const button = NUT_BUTTONS[name];
    if (button === undefined) {
      if (!this.x) throw new Error(`nut-js has no ${name} button`);
      this.held.set(name, await this.x.pressButton(name));
    } else if (process.platform === 'darwin' && count === 2) {
      // There a double click is a mark on the event, not a matter of timing.
      await mouse.doubleClick(button);
    } else {
      await mouse.pressButton(button);
      this.held.set(name, () => mouse.releaseButton(button));
    }
  }

  private async wheel(input: InputOf<'wheel'>): Promise<void> {
    await this.moveTo(input);
    // nut-js counts notches on X11, and finer units elsewhere.
    const amount = (delta: number): number => Math.ceil(Math.abs(delta) / (this.x ? NOTCH : 1));
    if (input.dy) await mouse[input.dy > 0 ? 'scrollDown' : 'scrollUp'](amount(input.dy));
    if (input.dx) await mouse[input.dx > 0 ? 'scrollRight' : 'scrollLeft'](amount(input.dx));
  }

  private async moveTo(point: Point): Promise<void> {
    const [now, x, y] = [await mouse.getPosition(), Math.round(point.x), Math.round(point.y)];
    if (now.x !== x || now.y !== y) await mouse.setPosition({ x, y });
  }

  private async key({ phase, key, text, modifiers = [] }: InputOf<'key'>, keysym?: number): Promise<void> {
    // A press of a key that is down is the keyboard repeating it.
    await this.letGo(key);
    if (phase === 'up') return;
    await this.x?.beforeKey();
    const known = text === undefined ? nutKey(key) : undefined;
    if (this.x && (known === undefined || !this.x.isPlain(key, keysym))) {
      this.held.set(key, await this.x.pressKey(key, keysym));
    } else if (known !== undefined) {
      // macOS wants the modifiers on the key's own event.
      const flags = process.platform === 'darwin' ? modifiers.map((modifier) => nutKey(modifier) as Key) : [];
      await keyboard.pressKey(...flags, known);
      this.held.set(key, () => keyboard.releaseKey(...flags, known));
    } else if (text === undefined) throw new Error(`nut-js has no key ${key}`);
    else await this.type(text);
  }

  private async type(text: string): Promise<void> {
    if (this.x) return this.x.type(text);
    if (/^[a-z\d ]*$/.test(text)) return void (await keyboard.type(text));
    const before = await clipboard.getContent().catch(() => undefined);
    await clipboard.setContent(text);
    await keyboard.type(...[process.platform === 'darwin' ? 'Meta' : 'Control', 'v'].map((key) => nutKey(key) as Key));
    await sleep(PASTE_MS);
    if (before !== undefined) await clipboard.setContent(before);
  }

  private async imply(modifiers: Modifier[] = []): Promise<void> {
    for (const key of modifierSchema.options.filter((each) => modifiers.includes(each) && !this.held.has(each))) {
      await this.key({ kind: 'key', phase: 'down', key });
      this.implied.add(key);
    }
  }

  private async dropImplied(): Promise<void> {
    for (const key of this.implied) await this.letGo(key);
    this.implied.clear();
  }

  private async letGo(name: string): Promise<void> {
    const release = this.held.get(name);
    this.held.delete(name);
    await release?.();
  }
}
