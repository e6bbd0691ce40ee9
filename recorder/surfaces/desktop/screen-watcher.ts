import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.ts';
import { hasState, type Size } from '../../../core/ui.ts';
import type { Sink } from '../../sink.ts';
import type { HitFinder } from './hit-finder.ts';
import type { LoggedInput } from './input-log.ts';
import type { Layout, LayoutLog } from './layout.ts';
import { screenTree, type Reading, type ReadTrees } from './reading.ts';
import { focusedElement, lineagesOf, targetOf } from './targets.ts';

/** Signals come in bursts, and the app draws between them. */
const GATHER_MS = 15;
/** Reading takes the app's own time, so after each one it is left alone for as long, up to this. */
const MAX_REST_MS = 250;

interface Parts {
  layouts: LayoutLog;
  hits: HitFinder;
  readTrees: ReadTrees;
  /** Resolves once every input so far has been passed to `onInput`. */
  catchUp: () => Promise<void>;
  size: Size;
  sink: Sink;
}

/** Reads the screen whenever it may have changed, and records snapshots, the focus and the values of fields. */
export class ScreenWatcher {
  latest: Reading | undefined;
  /** When the screen last changed or got an input. */
  lastActivity = -Infinity;
  private readonly parts: Parts;
  private changedAt = -Infinity;
  private readonly presses: number[] = [];
  private due = false;
  private running = false;
  private stopped = false;
  private waiters: (() => void)[] = [];
  private readonly last = { t: -Infinity, snapshot: '', focus: '', values: new Map<string, string>() };

  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** Whether some input's element is yet to be found. */
  get busy(): boolean {
    return this.parts.hits.busy;
  }

  onChange(t = this.parts.sink.now()): void {
    this.changedAt = Math.max(this.changedAt, t);
    this.schedule();
  }

  onInput({ t, input }: LoggedInput): void {
    if ('phase' in input && input.phase === 'move') return;
    this.lastActivity = Math.max(this.lastActivity, t);
    if (!('phase' in input) || input.phase === 'down') this.presses.push(t);
    this.schedule();
  }

  /** Resolves once a reading that begins after this call has been recorded. */
  refresh(): Promise<void> {
    if (this.stopped) return Promise.resolve();
    const done = new Promise<void>((resolve) => this.waiters.push(resolve));
    this.schedule();
    return done;
  }

  stop(): void {
    this.stopped = true;
    this.parts.hits.finish();
    for (const resolve of this.waiters.splice(0)) resolve();
  }

  private schedule(): void {
    this.due = true;
    if (this.running) return;
    this.running = true;
    this.keepReading().catch((error: unknown) => {
      this.parts.sink.fault(`Watching the screen failed: ${messageOf(error)}`);
      this.stop();
    });
  }

  private async keepReading(): Promise<void> {
    const { sink, layouts, hits, readTrees, catchUp } = this.parts;
    while (!this.stopped && (this.due || hits.busy)) {
      await sleep(this.due ? GATHER_MS : MAX_REST_MS / 2);
      this.due = false;
      const [t, layout, waiters] = [sink.now(), layouts.current, this.waiters.splice(0)];
      try {
        const reading = { t, layout, ...(await readTrees(layout)) };
        const ended = sink.now();
        // It fails only when the desktop has gone, which is reported elsewhere.
        await catchUp().catch(() => {});
        if (this.stopped) return;
        this.latest = reading;
        hits.onReading(reading);
        if (!isTorn(reading, layouts.current)) this.record(reading, ended);
      } finally {
        for (const resolve of waiters) resolve();
      }
      await sleep(Math.min(sink.now() - t, MAX_REST_MS));
    }
    this.running = false;
  }

  private record(reading: Reading, ended: number): void {
    const { sink, size } = this.parts;
    const { active } = reading.layout;
    const tree = JSON.stringify(screenTree(reading, size)) as string | undefined;
    const shown = { window: active?.id, location: active?.program ?? '', title: active?.title ?? '' };
    const snapshot = JSON.stringify(shown) + tree;
    if (snapshot === this.last.snapshot) return;
    // Dated at the change that it shows, but never before an input whose effect may be in it.
    const lastPress = this.presses.findLast((at) => at <= ended) ?? -Infinity;
    const t = Math.max(Math.min(this.changedAt, reading.t), lastPress + 0.01, this.last.t);
    Object.assign(this.last, { t, snapshot });
    this.lastActivity = sink.now();
    sink.emit({ type: 'snapshot', t, ...shown, viewport: size, tree: tree && sink.put(tree) });
    this.recordElements(reading, t);
  }

  private recordElements({ layout: { active, menus }, trees }: Reading, t: number): void {
    const { last, parts } = this;
    const focused = active && focusedElement(trees.get(active.id), menus.length > 0);
    if ((focused?.[0].key ?? '') !== last.focus)
      parts.sink.emit({ type: 'focus', t, window: active?.id, target: focused ? targetOf(focused) : null });
    last.focus = focused?.[0].key ?? '';
    for (const [window, tree] of trees) {
      for (const field of lineagesOf(tree).filter(([node]) => hasState(node, 'interactive'))) {
        const [{ key, value = '' }] = field;
        if ((last.values.get(key) ?? value) !== value)
          parts.sink.emit({ type: 'value', t, window, target: targetOf(field) });
        last.values.set(key, value);
      }
    }
  }
}

/** A window closed while it was being read, and would be recorded as open and empty. Its closing brings a new reading. */
function isTorn({ layout, trees }: Reading, now: Layout): boolean {
  return layout.windows.some(({ id }) => !trees.has(id) && !now.windows.some((window) => window.id === id));
}
