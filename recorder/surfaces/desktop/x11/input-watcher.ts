import { messageOf } from '../../../../core/errors.ts';
import type { Input } from '../../../../core/input.ts';
import type { XAddress, XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { Keymap } from '../../../../tasks/linux-desktop/x11/keymap.ts';
import type { Scope } from '../../../process/scope.ts';
import type { Sink } from '../../../sink.ts';
import type { InputLog } from '../input-log.ts';
import type { LayoutLog } from '../layout.ts';
import type { Clipboard } from './clipboard.ts';
import { ageOf } from './display.ts';
import { EventDecoder } from './event-decoder.ts';
import { EVENT, recordInput, type Recorded } from './record.ts';
import { Senders } from './senders.ts';
import type { WindowWatcher } from './window-watcher.ts';

export const WINDOW_MESSAGES = { focus: '_NET_ACTIVE_WINDOW', close: '_NET_CLOSE_WINDOW' };
/** A mouse reports up to a thousand moves a second. */
const PERSON_MOVE_GAP_MS = 30;

type Of<W extends Recorded['what']> = Extract<Recorded, { what: W }>;

interface Parts {
  x: XConnection;
  windows: WindowWatcher;
  clipboard?: Clipboard;
  layouts: LayoutLog;
  inputs: InputLog;
  sink: Sink;
}

/** Records all input on an X display, whichever program or person sends it, without holding any of it up. */
export class InputWatcher {
  private readonly parts: Parts;
  private readonly decoder = new EventDecoder(new Keymap());
  private readonly senders = new Senders();
  private readonly waiting: (Recorded & { t: number })[] = [];
  private work = Promise.resolve();
  private lastTime = -Infinity;
  private lastMove = -Infinity;

  constructor(parts: Parts) {
    this.parts = parts;
  }

  async start(address: XAddress, scope: Scope): Promise<void> {
    const { x, sink } = this.parts;
    this.decoder.keymap = await Keymap.read(x);
    await recordInput(address, x, scope, (batch) => {
      for (const recorded of batch) {
        this.lastTime = Math.max(this.lastTime, sink.now() - ageOf(recorded.time));
        this.waiting.push({ ...recorded, t: this.lastTime });
      }
      this.work = this.work
        .then(() => this.takeWaiting())
        .catch((error: unknown) => {
          if (!x.client.stream.destroyed) sink.fault(`Watching the display's input failed: ${messageOf(error)}`);
        });
    });
  }

  /** Resolves once all input so far is in the log. */
  async catchUp(): Promise<void> {
    // The first makes the server write what it has recorded; by the second's reply that has been read.
    await this.parts.x.sync();
    await this.parts.x.sync();
    await this.work;
  }

  private async takeWaiting(): Promise<void> {
    const batch = this.waiting.splice(0);
    // The sender may have seen a window open before the lab did.
    if (batch.length > 0) await this.parts.windows.catchUp();
    for (const recorded of batch) {
      const { t } = recorded;
      if (recorded.what === 'device') this.device(recorded, t);
      else if (recorded.what === 'faked') this.senders.expect(recorded);
      else if (recorded.what === 'remap') this.decoder.keymap.set(recorded.keycode, recorded.keysyms);
      else if (recorded.what === 'layout') this.decoder.keymap = await Keymap.read(this.parts.x);
      else if (recorded.what === 'focus') await this.windowRequest('focus', recorded.window, recorded.client, t);
      else if (recorded.what === 'copy') await this.copied(recorded, t);
      else await this.sent(recorded, t);
    }
  }

  private device({ event, time }: Of<'device'>, t: number): void {
    const by = this.senders.of({ type: event.readUInt8(0), detail: event.readUInt8(1), time });
    const decoded = this.decoder.decode(event, t);
    if (!decoded) return;
    if (by === 'person' && isMove(decoded.input)) {
      if (t - this.lastMove < PERSON_MOVE_GAP_MS) return;
      this.lastMove = t;
    }
    this.parts.inputs.add({ t, input: decoded.input, via: 'device', by, native: { keysym: decoded.keysym } });
  }

  /** Scripts put text on the clipboard to paste it. What an app copies, it will copy again in a replay. */
  private async copied({ client, selection }: Of<'copy'>, t: number): Promise<void> {
    const { x, clipboard, layouts, inputs, sink } = this.parts;
    if (!clipboard || selection !== (await x.atom('CLIPBOARD'))) return;
    if (layouts.at(t).windows.some(({ handle }) => x.ownerOf(handle) === client)) return;
    const text = await clipboard.read();
    if (text === undefined) {
      sink.emit({ type: 'capture.missing', what: 'the clipboard', reason: 'only text of under 128 KB is recorded' });
      return;
    }
    const input = { kind: 'command', command: `copy ${JSON.stringify(text.slice(0, 200))}` } as const;
    inputs.add({ t, input, via: 'script', by: 'program', native: { clipboard: text } });
  }

  private async sent({ event, window: handle, client, propagate, mask }: Of<'sent'>, t: number): Promise<void> {
    const { x, layouts, inputs } = this.parts;
    if ((event.readUInt8(0) & 0x7f) === EVENT.clientMessage) {
      for (const op of ['focus', 'close'] as const) {
        if (event.readUInt32LE(8) === (await x.atom(WINDOW_MESSAGES[op])))
          await this.windowRequest(op, event.readUInt32LE(4), client, t);
      }
      return;
    }
    // Toolkits pass events on to their own windows.
    const decoded = x.ownerOf(handle) === client ? undefined : this.decoder.decode(event, t);
    if (!decoded) return;
    const { windows } = layouts.at(t);
    const to =
      windows.find((window) => window.handle === handle) ??
      windows.findLast((window) => x.ownerOf(window.handle) === x.ownerOf(handle));
    const native = { keysym: decoded.keysym, sent: { propagate, mask, event: event.toString('base64') } };
    inputs.add({ t, input: decoded.input, via: 'script', by: 'program', native }, to);
  }

  /** What an app does to its own windows, or the window manager to any, is no input. */
  private async windowRequest(op: 'focus' | 'close', handle: number, client: number, t: number): Promise<void> {
    const { x, layouts, inputs } = this.parts;
    const to = layouts.at(t).windows.find((window) => window.handle === handle);
    if (!to || x.ownerOf(handle) === client) return;
    const [manager = 0] = await x.numbers(x.root, '_NET_SUPPORTING_WM_CHECK');
    if (x.ownerOf(manager) !== client)
      inputs.add({ t, input: { kind: 'window', op }, via: 'script', by: 'program' }, to);
  }
}

function isMove(input: Input): boolean {
  return input.kind === 'pointer' && input.phase === 'move';
}
