import { LabFault, messageOf } from '../../../../core/errors.ts';
import type { Scope } from '../../../process/scope.ts';
import type { Sink } from '../../../sink.ts';
import { until } from '../../../waiting.ts';
import type { Reading } from '../reading.ts';
import { ScreenLog } from '../screen-log.ts';

const TICK_MS = 25;
/** The least pause between readings of a screen that changes by itself. */
const REST_MS = 300;
/** A screen that shows no sign of change is still read this often, since a video can miss one. */
const RECHECK_MS = 10_000;
const UNFILMED_RECHECK_MS = 1500;
const FAILURES_TO_GIVE_UP = 3;
const READING_PATIENCE_MS = 120_000;

/**
 * Keeps an up-to-date tree of the screen. Android runs one `uiautomator` at a time, so the lab starts none while the
 * agent has or wants its turn, and the agent waits for at most the one that is under way.
 */
export class ScreenWatcher {
  /** When the picture last changed. */
  lastFrame = -Infinity;
  private readonly read: () => Promise<Reading>;
  private readonly sink: Sink;
  private readonly log: ScreenLog;
  private reading: Promise<void> | undefined;
  /** Counts frames and inputs, so that a reading knows which of them it came after. */
  private changes = 1;
  private seenChanges = 0;
  private inputsBegun = 0;
  private inputsRunning = 0;
  /** The end of an input that no reading has followed yet. */
  private unreadInput: number | undefined;
  private readonly turns = { dump: 0, server: 0 };
  private waiters = 0;
  private restUntil = 0;
  private lastRead = 0;
  private failures: string[] = [];
  private closed = false;

  constructor(read: () => Promise<Reading>, sink: Sink, scope: Scope) {
    this.read = read;
    this.sink = sink;
    this.log = new ScreenLog(sink);
    const ticker = setInterval(() => this.tick(), TICK_MS);
    scope.defer(() => {
      this.closed = true;
      clearInterval(ticker);
      this.markUnread();
    });
  }

  get latest(): Reading | undefined {
    return this.log.latest;
  }

  frameCame(t: number): void {
    this.lastFrame = t;
    this.changes++;
  }

  /** No reading counts until the result has been called with the input's end. */
  inputBegins(): (t: number) => void {
    this.markUnread();
    this.inputsBegun++;
    this.inputsRunning++;
    return (t) => {
      this.inputsRunning--;
      this.unreadInput = t;
      this.changes++;
    };
  }

  /** Resolves once the agent may use `uiautomator`. The result gives the turn back. */
  async lend(use: 'dump' | 'server'): Promise<() => void> {
    this.turns[use]++;
    await this.reading;
    return () => this.turns[use]--;
  }

  /** The screen as an input would find it now, or why that is not known. */
  async beforeInput(patienceMs: number, alwaysLook: boolean): Promise<Reading | string> {
    const wanted = alwaysLook || !Number.isFinite(this.lastFrame) ? ++this.changes : this.changes;
    const current = (): boolean => this.seenChanges >= wanted && this.unreadInput === undefined;
    // Holding an input while another runs would pull apart two fingers of one gesture.
    const excuse = (): string | undefined => {
      if (this.turns.server > 0) return 'the agent is running a UI automation server, which shuts out uiautomator';
      if (this.inputsRunning > 0) return 'it was sent while another input was under way';
      return this.failures.length > 1 ? this.failures.at(-1) : undefined;
    };
    await this.waitFor(() => current() || excuse() !== undefined, patienceMs);
    // A screen that never rests may be one reading behind. One that an input has changed may not.
    const usable = this.unreadInput === undefined && this.inputsRunning === 0 && (current() || !excuse());
    return (usable && this.latest) || (excuse() ?? `the device gave no tree within ${patienceMs / 1000}s`);
  }

  /** A reading that begins now. */
  async afresh(signal: AbortSignal): Promise<Reading> {
    const wanted = ++this.changes;
    this.failures = [];
    const hopeless = (): boolean => this.failures.length >= FAILURES_TO_GIVE_UP;
    await this.waitFor(() => this.seenChanges >= wanted || hopeless(), READING_PATIENCE_MS, signal);
    if (this.latest && this.seenChanges >= wanted) return this.latest;
    throw new LabFault(
      `The screen's elements cannot be read: ${this.failures.at(-1) ?? 'the device is busy'}. Unlock the device, turn its animations off, and stop any other UI automation on it.`,
    );
  }

  private async waitFor(holds: () => boolean, ms: number, signal?: AbortSignal): Promise<void> {
    this.waiters++;
    if (!holds()) this.tick();
    await until(() => holds() || this.closed, ms, signal).finally(() => this.waiters--);
  }

  private tick(): void {
    if (this.closed || this.reading || this.inputsRunning + this.turns.dump + this.turns.server > 0) return;
    const now = this.sink.now();
    const recheck = Number.isFinite(this.lastFrame) ? RECHECK_MS : UNFILMED_RECHECK_MS;
    const due = this.changes > this.seenChanges || now - this.lastRead >= recheck;
    const urgent = this.failures.length === 0 && (this.waiters > 0 || this.unreadInput !== undefined);
    if (due && (urgent || now >= this.restUntil)) this.reading = this.take().finally(() => (this.reading = undefined));
  }

  private async take(): Promise<void> {
    const { changes, inputsBegun, sink } = this;
    const began = sink.now();
    // A dump takes seconds. Dated by what it shows the result of, it falls in the step that caused it.
    const t = this.unreadInput ?? (this.lastFrame > this.lastRead ? this.lastFrame : began);
    try {
      const reading = await this.read();
      this.failures = [];
      // It might show the screen from either side of that input.
      if (this.closed || inputsBegun !== this.inputsBegun) return;
      this.log.add(reading, Math.max(t, this.lastRead));
      this.seenChanges = changes;
      this.unreadInput = undefined;
      this.lastRead = began;
    } catch (error) {
      const reason = messageOf(error).replace(/\.$/, '');
      // One failure is usual while an activity gives way to the next.
      if (this.failures.push(reason) === 2 && !this.closed)
        sink.emit({ type: 'capture.missing', what: 'a UI tree', reason });
    } finally {
      this.restUntil = sink.now() + Math.max(REST_MS, sink.now() - began);
    }
  }

  private markUnread(): void {
    if (this.unreadInput !== undefined) this.log.addGap(this.unreadInput);
  }
}
