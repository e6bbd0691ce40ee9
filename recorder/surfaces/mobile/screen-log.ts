import type { Target } from '../../../core/ui.ts';
import type { Sink } from '../../sink.ts';
import type { Reading } from './reading.ts';
import { fieldsOf, focused } from './targets.ts';

/** A phone has one screen. */
export const WINDOW = 'w1';

/** Records how each reading differs from the one before it. */
export class ScreenLog {
  latest: Reading | undefined;
  private readonly sink: Sink;
  private afterGap = false;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  add(now: Reading, t: number): void {
    const { sink, latest: before } = this;
    this.latest = now;
    if (before && !this.afterGap && recorded(before) === recorded(now)) return;
    this.afterGap = false;
    const at = { t, window: WINDOW };
    const { activity: location, focus: title, viewport, tree } = now;
    if (!before) sink.emit({ type: 'window', ...at, change: 'open', title });
    // As `in-page`, which a replay does not wait for: a reading can miss an activity that passes quickly.
    else if (before.activity !== location) sink.emit({ type: 'navigation', ...at, phase: 'in-page', location });
    sink.emit({ type: 'snapshot', ...at, location, title, viewport, tree: sink.put(JSON.stringify(tree)) });
    if (!before) return;

    const [had, has] = [focused(before.tree), focused(tree)];
    if (identity(had) !== identity(has)) sink.emit({ type: 'focus', ...at, target: has ?? null });
    if (before.activity !== location) return;
    const earlier = fieldsOf(before.tree);
    for (const target of fieldsOf(tree)) {
      const index = earlier.findIndex((field) => identity(field) === identity(target));
      const [same] = index === -1 ? [] : earlier.splice(index, 1);
      if (same && same.value !== target.value) sink.emit({ type: 'value', ...at, target });
    }
  }

  /** A snapshot with no tree, so that a screen which was not read does not pass for one that did not change. */
  addGap(t: number): void {
    if (!this.latest) return;
    const { activity: location, focus: title, viewport } = this.latest;
    this.sink.emit({ type: 'snapshot', t, window: WINDOW, location, title, viewport });
    this.afterGap = true;
  }
}

function recorded({ overlays, ...rest }: Reading): string {
  return JSON.stringify(rest);
}

function identity(target: Target | undefined): string {
  return JSON.stringify([target?.role, target?.name, target?.id]);
}
