import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from '../../../../../core/ui.ts';
import type { Tab } from './tab.ts';

const LONG_PRESS_MS = 400;
/** Chromium takes a finger that stays within this many CSS pixels for one that rests. */
const SLOP = 16;
const MOVES = 8;
/** Longer than a double tap's gap. */
const BETWEEN_TOUCHES_S = 0.5;
/** Longer than Chromium remembers a finger's speed. */
const BETWEEN_MOVES_S = 0.2;

interface Swipe {
  from: Point;
  to: Point;
  ms: number;
  /** It begins with a long press. */
  holdFirst: boolean;
}

type Phase = 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel';

/**
 * Touch input whose result does not depend on the machine's speed. Chromium reads double taps and flings from the
 * events' times, so these have a clock of their own, on which neither ever happens.
 */
export class Finger {
  private clock = 0;
  /** The tab that it is down on, and where. */
  private contact: { tab: Tab; point: Point; moved: boolean } | undefined;

  /** Both halves are sent at once, so that no delay can make a page take it for a long press. */
  async tap(tab: Tab, point: Point): Promise<void> {
    await Promise.all([this.down(tab, point), this.up()]);
  }

  async swipe(tab: Tab, { from, to, ms, holdFirst }: Swipe, signal: AbortSignal): Promise<void> {
    // A client that goes away only hurries it.
    const wait = (time: number): Promise<void> => sleep(Math.max(0, time), undefined, { signal }).catch(() => {});
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    const slop = SLOP * tab.density;
    const rests = distance <= slop;
    if (rests && !holdFirst && ms < LONG_PRESS_MS) return this.tap(tab, from);
    const along = (part: number): Point => ({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
    const down = this.down(tab, from);
    if (rests || holdFirst) await down.then(() => wait(LONG_PRESS_MS)).then(() => tab.probe('longPress'));
    if (rests) return wait(ms - LONG_PRESS_MS).then(() => this.up());
    const start = performance.now();
    // The first move leaves the resting area, and follows the touch at once, for the same reason as in a tap.
    const first = Math.min(1, Math.max(1 / MOVES, (slop + 1) / distance));
    for (let move = 0; move < MOVES; move++) {
      await Promise.all([down, this.move(along(first + ((1 - first) * move) / (MOVES - 1)))]);
      await wait(start + (ms * (move + 1)) / MOVES - performance.now());
    }
    await this.up();
  }

  async down(tab: Tab, point: Point): Promise<void> {
    const lifted = this.cancel();
    this.contact = { tab, point, moved: false };
    await Promise.all([lifted, this.send('touchStart', BETWEEN_TOUCHES_S)]);
  }

  async move(point: Point): Promise<void> {
    const { contact } = this;
    if (!contact || (contact.point.x === point.x && contact.point.y === point.y)) return;
    Object.assign(contact, { point, moved: true });
    await this.send('touchMove', BETWEEN_MOVES_S);
  }

  up(): Promise<void> {
    return this.send('touchEnd', this.contact?.moved ? BETWEEN_MOVES_S : 0.01);
  }

  cancel(): Promise<void> {
    return this.send('touchCancel', 0.01);
  }

  private async send(type: Phase, afterS: number): Promise<void> {
    if (!this.contact) return;
    const { tab, point } = this.contact;
    const lifts = type === 'touchEnd' || type === 'touchCancel';
    if (lifts) this.contact = undefined;
    this.clock = Math.max(Date.now() / 1000, this.clock + afterS);
    // As narrow as can be, though Chromium still lets a tap stray a few pixels to a neighbour.
    const touchPoints = lifts
      ? []
      : [{ x: point.x / tab.density, y: point.y / tab.density, radiusX: 0.5, radiusY: 0.5 }];
    await tab.answer(tab.session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: this.clock }));
  }
}
