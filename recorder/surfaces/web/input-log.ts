import type { Protocol } from 'devtools-protocol';
import type { Input } from '../../../core/input.ts';
import type { Target } from '../../../core/ui.ts';
import type { Sink } from '../../sink.ts';
import { beganInAgent, type ScriptHints } from './agent-scripts.ts';
import type { Frame } from './frames.ts';
import { UPLOAD_SCHEME, type HitKind, type Report, type TracedReport } from './page/reports.ts';
import type { Tab } from './tab.ts';

/** An input whose element the page has not yet reported. */
interface Sent {
  id: number;
  t: number;
  tab: Tab;
  hit: HitKind;
  afterScript: boolean;
  answeredAt?: number;
}

/** A script's effects, such as a smooth scroll or a timer, may come this long after it has returned. */
const AFTERMATH_MS = 2000;
/** How far the page's clock may be from the lab's. */
const SKEW_MS = 5;
/** Places a report just ahead of the input that it is about. */
const EARLIER = 0.01;

/** Logs inputs as they are sent, and joins each to what the page says of it. Nothing waits for the page. */
export class InputLog {
  private readonly sink: Sink;
  private sent: Sent[] = [];
  private runningScripts = 0;
  /** Until when what a script of no known source does is put down to the agent. */
  private scriptsUntil = -Infinity;
  private focusedFrame: Frame | undefined;
  private scriptSinceInput = false;
  private maySubmit = false;
  /** The agent's last script, while it is the likeliest cause of any scrolling. */
  private scrolling: { t: number; reveal: boolean } | undefined;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  /** Returns what to call when the browser has answered. */
  command(tab: Tab | undefined, input: Input, native: unknown): () => void {
    const t = this.sink.now();
    const via = input.kind === 'focus' || input.kind === 'upload' ? 'script' : 'device';
    const id = this.sink.emit({ type: 'input', t, input, window: tab?.window, via, native });
    const hit = hitKindOf(input);
    if (input.kind === 'navigate' || input.kind === 'history') this.scrolling = undefined;
    if (!hit || !tab) return () => {};
    const sent: Sent = { id, t, tab, hit, afterScript: this.scriptSinceInput };
    this.sent.push(sent);
    if (via === 'device') {
      this.scriptSinceInput = false;
      this.scriptsUntil = -Infinity;
    }
    return () => (sent.answeredAt = this.sink.now());
  }

  /** Returns what to call when the script has ended. */
  script(tab: Tab, { setsFields, assigns, submits, defers, scrolls, history }: ScriptHints): () => void {
    const watchFields = (on: boolean): void => {
      for (const frame of setsFields ? tab.frames.all() : [])
        frame.ask('watchFields', on, assigns === true).catch(() => {});
    };
    this.runningScripts++;
    if (submits) this.maySubmit = true;
    this.scriptSinceInput = true;
    if (scrolls) this.scrolling = { t: this.sink.now(), reveal: scrolls === 'reveal' };
    if (history !== undefined) this.scripted(tab, { kind: 'history', delta: history }, undefined);
    watchFields(true);
    return () => {
      watchFields(false);
      this.runningScripts--;
      this.scriptsUntil = Math.max(this.scriptsUntil, this.sink.now() + (defers ? AFTERMATH_MS : SKEW_MS));
    };
  }

  onReport(tab: Tab, frame: Frame, report: Report): void {
    const { window } = tab;
    const located = (target: Target): Target => tab.frames.locate(frame, target);
    switch (report.kind) {
      case 'snapshot':
        return tab.snapshot(frame, report.snapshot);
      case 'hit':
        return this.onHit(tab, frame, report);
      case 'scripted':
        return report.inputs.forEach((input) =>
          this.scripted(tab, input, report.target ? located(report.target) : undefined),
        );
      case 'scroll': {
        const { scrolling } = this;
        if (!scrolling || this.sink.now() - scrolling.t > AFTERMATH_MS) return;
        const { left, top } = report;
        const input: Input = { kind: 'scroll-to', left, top, ...(scrolling.reveal && { reveal: true }) };
        return this.scripted(tab, input, located(report.target), scrolling.t);
      }
      case 'file': {
        const blob = this.sink.put(Buffer.from(report.base64, 'base64'));
        return void this.sink.emit({ type: 'resource', url: UPLOAD_SCHEME + report.name, mime: report.mime, blob });
      }
      case 'focus':
        return void this.sink.emit({ type: 'focus', window, target: report.target && located(report.target) });
      case 'value':
        return void this.sink.emit({
          type: 'value',
          t: this.sink.fromEpoch(report.time),
          window,
          target: located(report.target),
        });
    }
  }

  onTraced(tab: Tab, frame: Frame, report: TracedReport, stack: Protocol.Runtime.CallFrame[]): void {
    const target = report.target ? tab.frames.locate(frame, report.target) : undefined;
    const now = this.sink.now();
    if (beganInAgent(stack) && (this.runningScripts > 0 || now < this.scriptsUntil)) {
      const direct = report.inputs.some((input) => input.kind === 'submit' && input.direct);
      if (direct && !this.maySubmit) return;
      if (direct) this.maySubmit = false;
      for (const input of report.inputs) this.scripted(tab, input, target);
      if (report.inputs[0]?.kind !== 'focus') this.scrolling = undefined;
    } else if (target && report.inputs[0]?.kind === 'focus') {
      const sent = this.take(tab, 'focus', now - AFTERMATH_MS / 20);
      if (sent) this.sink.emit({ type: 'hit', input: sent.id, target, window: tab.window });
    }
  }

  private onHit(tab: Tab, frame: Frame, { hit, time, before, selection, ...report }: Report & { kind: 'hit' }): void {
    const sent = this.take(tab, hit, this.sink.fromEpoch(time));
    if (before) tab.snapshot(frame, before, sent && sent.t - EARLIER * 2);
    this.scrolling = undefined;
    if (!sent) return;
    const target = tab.frames.locate(frame, report.target);
    // A frame in another process hears that a script has focused it only with the first key, and then with no stack.
    const entered = frame !== this.focusedFrame && frame.session !== tab.session && (hit === 'key' || hit === 'text');
    if (entered && sent.afterScript) this.scripted(tab, { kind: 'focus' }, target, sent.t - EARLIER);
    if (hit !== 'wheel') this.focusedFrame = frame;
    if (selection && sent.afterScript) {
      this.scripted(tab, { kind: 'selection', start: selection[0], end: selection[1] }, target, sent.t - EARLIER);
    }
    this.sink.emit({ type: 'hit', input: sent.id, target, window: tab.window });
  }

  /** The oldest input of a kind that can have caused an event. One that was over before the event hit nothing. */
  private take(tab: Tab, hit: HitKind, eventTime: number): Sent | undefined {
    const over = (sent: Sent, margin: number): boolean => (sent.answeredAt ?? Infinity) + margin < eventTime;
    const candidates = this.sent.filter((each) => each.tab === tab && each.hit === hit);
    // The browser answers these two before the page has them.
    const found =
      candidates.find((each) => !over(each, SKEW_MS)) ??
      (hit === 'wheel' || hit === 'upload' ? candidates.at(-1) : undefined);
    this.sent = this.sent.filter((each) => each !== found && !over(each, AFTERMATH_MS));
    return found;
  }

  private scripted(tab: Tab, input: Input, target: Target | undefined, t?: number): void {
    const { window } = tab;
    const id = this.sink.emit({ type: 'input', t, input, window, via: 'script' });
    if (target) this.sink.emit({ type: 'hit', t, input: id, target, window });
  }
}

function hitKindOf(input: Input): HitKind | undefined {
  switch (input.kind) {
    case 'pointer':
    case 'key':
      return input.phase === 'down' ? input.kind : undefined;
    case 'wheel':
    case 'text':
    case 'upload':
    case 'focus':
      return input.kind;
    default:
      return undefined;
  }
}
