import type { Input } from '../../../core/input.ts';
import { contains, type Point, type Target } from '../../../core/ui.ts';
import type { Signal } from '../../../tasks/linux-desktop/atspi/bus.ts';
import type { Sink } from '../../sink.ts';
import type { LoggedInput } from './input-log.ts';
import type { DesktopWindow, LayoutLog } from './layout.ts';
import type { Reading } from './reading.ts';
import { elementAt, focusedElement, lineagesOf, targetOf, type Lineage } from './targets.ts';

interface Pending extends LoggedInput {
  window: DesktopWindow;
  /** The field that has reported taking its text. */
  takenBy?: string;
}

/** How long a field has to report a typed character, before the focus is gone by instead. */
const INSERT_PATIENCE_MS = 500;
const NEW_WINDOW_PATIENCE_MS = 5000;
const KEPT_READINGS = 32;
const RESHAPES = /^(ChildrenChanged|BoundsChanged|StateChanged:showing)/;
const MODIFIER_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/;

/**
 * Finds the element that got each input. Nothing holds input back while a tree is read, so this goes by the last
 * reading before the input or, where that is known to have been out of date, by the first one after it.
 */
export class HitFinder {
  private readonly layouts: LayoutLog;
  private readonly sink: Sink;
  private readonly workFolder: string;
  private readonly pending: Pending[] = [];
  private readings: Reading[] = [];
  private reshapings: number[] = [];
  private inserts: { t: number; source: string; text: string }[] = [];
  private refocusings: number[] = [];
  /** The last input that may have moved the focus, and where text has gone since. A click or Tab nearly always does. */
  private focus: { movedAt: number; likely: boolean; typedInto?: Lineage } = { movedAt: -Infinity, likely: false };

  constructor(layouts: LayoutLog, sink: Sink, workFolder: string) {
    this.layouts = layouts;
    this.sink = sink;
    this.workFolder = workFolder;
  }

  get busy(): boolean {
    return this.pending.length > 0;
  }

  onInput(logged: LoggedInput): void {
    const { input, window } = logged;
    const lands = 'phase' in input ? input.phase === 'down' : input.kind === 'wheel' || input.kind === 'text';
    if (lands && window) this.pending.push({ ...logged, window });
  }

  onSignal({ name, source, data }: Signal): void {
    const t = this.sink.now();
    if (RESHAPES.test(name)) this.reshapings.push(t);
    else if (name === 'StateChanged:focused') this.refocusings.push(t);
    else if (name.startsWith('TextChanged:insert') && typeof data === 'string')
      this.inserts.push({ t, source, text: data });
  }

  onReading(reading: Reading): void {
    this.readings.push(reading);
    for (let next = this.pending[0]; next && next.t < reading.t; next = this.pending[0]) {
      const text = textOf(next.input);
      if (text) next.takenBy ??= this.claimInsert(text, next.t);
      if (text && !next.takenBy && reading.trees.size > 0 && reading.t - next.t < INSERT_PATIENCE_MS) return;
      // The field that took it may be in a window that no reading has caught up with.
      if (next.takenBy && !this.takerOf(next) && reading.t - next.t < NEW_WINDOW_PATIENCE_MS) return;
      this.resolve(next);
      this.pending.shift();
    }
    if (this.busy) return;
    this.readings = this.readings.slice(-KEPT_READINGS);
    const since = this.readings[0]?.t ?? 0;
    this.reshapings = this.reshapings.filter((t) => t >= since);
    this.refocusings = this.refocusings.filter((t) => t >= since);
    this.inserts = this.inserts.filter(({ t }) => t >= since);
  }

  /** With the readings that there are, since no more will come. */
  finish(): void {
    for (const pending of this.pending.splice(0)) this.resolve(pending);
  }

  private claimInsert(text: string, since: number): string | undefined {
    // A password field reports a bullet.
    const index = this.inserts.findIndex((each) => each.t >= since && (each.text === text || /^[•●]$/.test(each.text)));
    return index === -1 ? undefined : this.inserts.splice(index, 1)[0]?.source;
  }

  private resolve(pending: Pending): void {
    const { id, t, input, window } = pending;
    const before = this.readings.findLast((reading) => reading.t <= t);
    const after = this.readings.filter((reading) => reading.t > t);
    const found = 'x' in input ? this.under(input, pending, before, after) : this.focused(pending, before, after);
    if (input.kind === 'pointer' || (input.kind === 'key' && !input.text && !MODIFIER_KEYS.test(input.key))) {
      this.focus = { movedAt: t, likely: input.kind === 'pointer' || input.key === 'Tab' };
    } else if (pending.takenBy) this.focus.typedInto = found;
    const target = found && found.length > 1 ? targetOf(found) : this.wholeWindow(window);
    const owner = this.readings.flatMap(({ trees }) => [...trees]).find(([, tree]) => tree === found?.at(-1))?.[0];
    this.sink.emit({ type: 'hit', t, input: id, target, window: owner ?? window.id });
  }

  private under(
    point: Point,
    { t, window }: Pending,
    before: Reading | undefined,
    after: Reading[],
  ): Lineage | undefined {
    const menu = this.layouts.at(t).menus.findLast((box) => contains(box, point));
    const outdated = this.reshapings.some((at) => at > (before?.t ?? 0) && at <= t);
    const placeOf = (each: DesktopWindow | undefined): string => JSON.stringify(each?.box);
    return (outdated ? [after[0], before] : [before, after[0]])
      .filter((reading) => placeOf(reading?.layout.windows.find(({ id }) => id === window.id)) === placeOf(window))
      .map((reading) => elementAt(reading?.trees.get(window.id), point, menu))
      .find(Boolean);
  }

  /** In any window: an app hands keys on to a dialog that it has opened before X has moved the focus there. */
  private takerOf({ t, takenBy }: Pending): Lineage | undefined {
    if (!takenBy) return undefined;
    const since = Math.max(
      0,
      this.readings.findLastIndex((reading) => reading.t <= t),
    );
    const trees = this.readings.slice(since).flatMap((reading) => [...reading.trees.values()]);
    return trees.flatMap((tree) => lineagesOf(tree)).find(([{ key }]) => key === takenBy);
  }

  private focused(pending: Pending, before: Reading | undefined, after: Reading[]): Lineage | undefined {
    const { t, window } = pending;
    const treeIn = (reading: Reading | undefined): Lineage[0] | undefined => reading?.trees.get(window.id);
    const taker = this.takerOf(pending);
    if (taker && taker[0].states?.includes('editable')) return taker;
    const menuOpen = this.layouts.at(t).menus.length > 0;
    const [was, came] = [before, after[0]].map((reading) => focusedElement(treeIn(reading), menuOpen));
    const { movedAt, likely, typedInto } = this.focus;
    const readAt = before?.t ?? 0;
    const outdated = (likely && movedAt >= readAt) || this.refocusings.some((at) => at > readAt && at <= t);
    return (movedAt >= readAt ? typedInto : undefined) ?? (outdated ? (came ?? was) : (was ?? came));
  }

  /** The working folder is left out of its name, since that differs from run to run. */
  private wholeWindow({ id, title, box }: DesktopWindow): Target {
    return { role: 'window', name: title.replaceAll(this.workFolder, '.'), box, path: [id] };
  }
}

function textOf(input: Input): string | undefined {
  return input.kind === 'key' ? input.text : undefined;
}
