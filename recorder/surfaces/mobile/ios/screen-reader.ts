import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault, messageOf } from '../../../../core/errors.ts';
import { flatten, hasState } from '../../../../core/ui.ts';
import type { Sink } from '../../../sink.ts';
import { fields, string } from '../../../taps/model/dialects/json.ts';
import type { Wda } from '../../../taps/wda/wda.ts';
import { TIMED_OUT, within } from '../../../waiting.ts';
import type { Reading } from '../reading.ts';
import { ScreenLog } from '../screen-log.ts';
import { keyboardFocus, sameBox } from './elements.ts';
import { parseSource } from './source.ts';

/** The longest that an input is held for a tree. Agents allow a call 10 s or more. */
const HOLD_MS = 5000;
/** A reading this new is not made again. */
const FRESH_MS = 100;
/** How much longer than the quiet period a screen that never rests is waited for. */
const RESTLESS_MS = 5000;
const TRIES = 3;

/** Reads the screen before and after each input, by routes that need no session of the lab's own. */
export class ScreenReader {
  private readonly wda: Wda;
  private readonly sink: Sink;
  private readonly log: ScreenLog;
  private underWay: Promise<Reading | string> | undefined;
  private inputs = 0;
  /** When the latest reading ended, unless an input has come since. */
  private readAt: number | undefined;

  constructor(wda: Wda, sink: Sink) {
    this.wda = wda;
    this.sink = sink;
    this.log = new ScreenLog(sink);
  }

  get latest(): Reading | undefined {
    return this.log.latest;
  }

  /** The screen as an input would find it now, or why that is not known. */
  async beforeInput(): Promise<Reading | string> {
    const fresh = this.readAt !== undefined && this.sink.now() - this.readAt < FRESH_MS;
    if (fresh && this.latest) return this.latest;
    const reading = await within(HOLD_MS, this.underWay ?? this.take(this.sink.now()));
    if (reading !== TIMED_OUT) return reading;
    return (this.readAt !== undefined && this.latest) || `WebDriverAgent gave no tree within ${HOLD_MS / 1000}s`;
  }

  /** The result is to be called with the input's end, which dates the reading that follows. */
  inputBegins(): (t: number) => void {
    this.inputs++;
    this.readAt = undefined;
    return (t) => void this.take(t, true);
  }

  async afresh(signal?: AbortSignal): Promise<Reading> {
    for (let tries = 1; ; tries++) {
      await this.underWay;
      const reading = await this.take(this.sink.now());
      if (typeof reading !== 'string') return reading;
      if (tries === TRIES)
        throw new LabFault(`The screen's elements cannot be read: ${reading}. Restart WebDriverAgent.`);
      await sleep(500, undefined, { signal });
    }
  }

  async settle(quietMs: number, signal: AbortSignal): Promise<void> {
    const deadline = this.sink.now() + quietMs + RESTLESS_MS;
    for (let last = JSON.stringify(await this.afresh(signal)); ;) {
      await sleep(quietMs, undefined, { signal });
      const now = JSON.stringify(await this.afresh(signal));
      if (now === last || this.sink.now() > deadline) return;
      last = now;
    }
  }

  private take(t: number, afterInput = false): Promise<Reading | string> {
    const { inputs } = this;
    const taken = this.read()
      .then((reading) => {
        // It might show the screen from either side of that input.
        if (inputs !== this.inputs) throw new Error('the next input came before the tree did');
        this.log.add(reading, t);
        this.readAt = this.sink.now();
        return reading;
      })
      .catch((error: unknown) => {
        const reason = messageOf(error).replace(/\.$/, '');
        if (afterInput && !(error instanceof LabFault)) {
          this.log.addGap(t);
          this.sink.emit({ type: 'capture.missing', what: 'a UI tree', reason });
        }
        return reason;
      })
      .finally(() => this.underWay === taken && (this.underWay = undefined));
    return (this.underWay = taken);
  }

  private async read(): Promise<Reading> {
    const { wda } = this;
    const tree = parseSource(await wda.ask('GET', '/source?format=xml'));
    const activity = string(fields(await wda.ask('GET', '/wda/activeAppInfo')).bundleId) ?? '';
    const editable = flatten(tree).filter((node) => hasState(node, 'editable'));
    const focus = editable.length > 0 ? await keyboardFocus(wda) : undefined;
    if (focus) editable.findLast(({ box }) => sameBox(box, focus))?.states?.push('focused');
    return {
      activity,
      focus: tree.name,
      viewport: { width: tree.box.width, height: tree.box.height },
      tree,
      overlays: [],
    };
  }
}
