import { describeAction } from '../../../core/actions.ts';
import { byTime, ofType, type EventOf, type RunEvent } from '../../../core/events.ts';
import type { Run } from '../../../core/run.ts';
import { stepsOf } from '../../../core/steps.ts';
import { PATTERNS } from '../../../core/taxonomy.ts';
import type { Size } from '../../../core/ui.ts';
import type { BlobStore } from '../../../recorder/store/blobs.ts';
import { UPLOAD_SCHEME } from '../../../recorder/surfaces/web/page/reports.ts';
import { shortened } from '../wording.ts';
import { gestureOf, type Gesture, type InputEvent, type Setting } from './gestures.ts';
import { comment, comments, type Source } from './source.ts';

const SHORTEST_PAUSE_MS = 30;
/** As in a replay: a guest may lie idle for hours between two calls. */
const LONGEST_GUEST_PAUSE_MS = 30_000;
const FIRST_TAB = 'w1';

/** The lines of a test that do a run's actions, with the pauses, page loads, tabs and dialogs between them. */
export class ActionScript {
  /** They go before the start page is opened. */
  readonly opening: string[] = [];
  readonly lines: string[] = [];
  /** The kinds of the inputs that could not be made calls. */
  readonly unsent: string[] = [];
  pausedMs = 0;
  calls = 0;
  private readonly source: Source;
  private readonly events: RunEvent[];
  private readonly inputs: InputEvent[];
  private readonly longestPause: number;
  private readonly pages = new Map([[FIRST_TAB, 'page']]);
  private readonly locations = new Map<string, string>();
  private readonly watching = new Set<string>();
  /** How far through the recording the lines have come. */
  private clock: number;

  constructor(source: Source, run: Run, recorded: RunEvent[], blobs: BlobStore, viewport: Size) {
    this.source = source;
    this.events = byTime(recorded);
    const { events } = this;
    const [start] = ofType(events, 'agent.start');
    const ended = ofType(events, 'agent.exit')[0]?.t ?? Infinity;
    this.clock = start?.t ?? ofType(events, 'input')[0]?.t ?? 0;
    this.longestPause = start?.guest ? LONGEST_GUEST_PAUSE_MS : Infinity;
    this.inputs = withoutTidying(
      ofType(events, 'input').filter(({ t }) => t >= this.clock && t <= ended),
      events,
    );
    const hits = new Map(ofType(events, 'hit').map(({ input, target }) => [input, target]));
    const uploaded: Setting['uploaded'] = (name) => {
      const file = ofType(events, 'resource').findLast(({ url }) => url === UPLOAD_SCHEME + name);
      const content = file && blobs.get(file.blob);
      return file && content && { type: file.mime, base64: content.toString('base64') };
    };
    const converted = run.converted !== undefined;
    const steps = stepsOf(events);
    const stepOf = new Map(steps.flatMap((step) => step.events.map(({ id }) => [id, step.number])));
    const actions = new Map(steps.flatMap((step) => step.actions.map((action) => [action.inputs[0], action])));

    const early = this.answers(-Infinity, this.inputs[0]?.t ?? Infinity);
    this.opening.push(...early);
    this.locations.set(FIRST_TAB, ofType(events, 'navigation').findLast(({ t }) => t <= this.clock)?.location ?? '');
    // With no model and no tools, each action is a step, and its number says nothing.
    const numbered = events.some(({ type }) => type === 'model.request' || type === 'tool.call');
    let lastStep: number | undefined;
    for (let at = 0; at < this.inputs.length;) {
      const first = this.inputs[at] as InputEvent;
      const window = first.window ?? FIRST_TAB;
      const setting = { source, page: nameOf(window), viewport, hit: hits.get(first.id), uploaded, converted };
      const gesture = gestureOf(this.stretchFrom(at, stepOf), setting);
      at += gesture.inputs.length;
      const until = this.inputs[at]?.t ?? Infinity;
      const described = gesture.inputs.flatMap(({ id }) => actions.get(id) ?? []).map(describeAction);
      if (gesture.calls?.length !== 0) {
        const step = stepOf.get(first.id);
        this.arrive(first.t);
        const lines = step === lastStep ? [] : heading(run, step, numbered);
        if (lines.length > 0 || this.lines.length === 0) this.lines.push('', ...lines);
        lastStep = step;
      }
      this.add(gesture, window, described[0], until);
    }
    // The agent may have stayed for a slow result.
    const end = ofType(events, 'snapshot').at(-1)?.t ?? this.clock;
    this.arrive(end);
    this.pause(end);
  }

  /** The variable that holds the tab that was in front at the end. */
  frontTab(): string {
    const windows = ofType(this.events, 'window');
    const closed = windows.filter(({ change }) => change === 'close').map(({ window }) => window);
    const focused = windows.filter(({ change }) => change === 'focus');
    const last = this.inputs.at(-1)?.window;
    return this.tab(focused.findLast(({ window }) => !closed.includes(window))?.window ?? last ?? FIRST_TAB);
  }

  /** The inputs from one on that may join it: those of the same tab and step. */
  private stretchFrom(at: number, stepOf: Map<number, number>): [InputEvent, ...InputEvent[]] {
    const first = this.inputs[at] as InputEvent;
    const joins = (next?: InputEvent): boolean =>
      next !== undefined &&
      next.window === first.window &&
      (stepOf.get(next.id) === stepOf.get(first.id) || first.input.kind === 'pointer');
    let end = at + 1;
    while (joins(this.inputs[end])) end++;
    return [first, ...this.inputs.slice(at + 1, end)];
  }

  private add({ inputs, calls }: Gesture, window: string, described: string | undefined, until: number): void {
    const [first, last] = [inputs[0], inputs.at(-1)] as [InputEvent, InputEvent];
    const { kind } = first.input;
    const dialog = ofType(this.events, 'dialog').findLast((each) => each.window === window && each.t < first.t);
    const blocked = dialog?.change === 'open' && ['pointer', 'key', 'text', 'wheel'].includes(kind);
    const answers = this.answers(first.t, until);
    if (!calls?.length || blocked) {
      const why = calls ? 'A dialog was open, so this reached nothing' : 'The recording has too little to do this';
      if (described && calls?.length !== 0) this.lines.push(comment(`${why}: ${described}`));
      if (described && !calls) this.unsent.push(kind);
      // What they answer was opened by the last call.
      const lastCall = this.lines.findLastIndex((line) => /^await (?!pause|reach)/.test(line));
      if (lastCall < 0) this.opening.push(...answers);
      else this.lines.splice(lastCall, 0, ...answers);
      return;
    }
    this.pause(first.t);
    this.tab(window);
    const after = this.events.filter(({ t }) => t >= first.t && t < until);
    const closes = ofType(after, 'window').some(
      (each) => each.window === window && each.change !== 'focus' && each.change !== 'open',
    );
    const arrives = ofType(after, 'navigation').some(({ location }) => !location.startsWith('chrome-error:'));
    const fails = kind === 'window' ? false : kind === 'navigate' || kind === 'history' ? !arrives : closes;
    const statements = calls.map((call) => `await ${call}${fails ? '.catch(() => {})' : ''};`);
    this.lines.push(
      ...answers,
      ...statements.slice(0, -1),
      [statements.at(-1), described && comment(described, 100)].join(' ').trimEnd(),
    );
    this.calls += calls.length;
    this.clock = last.t;
  }

  /** An input that followed a page load waits for it, so that a slower machine keeps the order. */
  private arrive(t: number): void {
    const arrivals = new Map<string, EventOf<'navigation'>>();
    const closed = ofType(this.events, 'window').filter((each) => each.change === 'close' && each.t <= t);
    for (const event of ofType(this.events, 'navigation')) {
      const { window = FIRST_TAB, subframe, phase, location } = event;
      const real = !subframe && phase !== 'in-page' && /^(https?|file):/.test(location) && URL.canParse(location);
      const used = this.inputs.some((input) => (input.window ?? FIRST_TAB) === window) || window === FIRST_TAB;
      if (real && used && event.t > this.clock && event.t <= t && !closed.some((each) => each.window === window))
        arrivals.set(window, event);
    }
    for (const [window, { location, phase, t: arrived }] of arrivals) {
      // An address cannot tell a page from the same one loaded again.
      const pathname = pathOf(location);
      if (pathname === pathOf(this.locations.get(window) ?? '')) this.pause(arrived);
      const args = [this.tab(window), this.source.text(pathname), ...(phase === 'commit' ? ["'commit'"] : [])];
      this.lines.push(`await ${this.source.call('reach', ...args)};`);
      this.locations.set(window, location);
      this.clock = Math.max(this.clock, arrived);
    }
  }

  private pause(until: number): void {
    const ms = Math.min(this.longestPause, Math.round((until - this.clock) / 10) * 10);
    if (ms < SHORTEST_PAUSE_MS) return;
    this.lines.push(`await pause(${ms});`);
    this.pausedMs += ms;
    this.clock = until;
  }

  private tab(window: string): string {
    if (!this.pages.has(window)) {
      this.watch('tab', 'watchTabs');
      this.pages.set(window, nameOf(window));
      this.lines.push(`const ${nameOf(window)} = await tab(${numberOf(window)});`);
      // Playwright gives a pop-up the size that it asks for, which the recording may not have.
      const size = ofType(this.events, 'snapshot').find((each) => each.window === window && each.viewport.width > 0);
      if (size) this.lines.push(`await ${nameOf(window)}.setViewportSize(${this.source.value(size.viewport)});`);
    }
    return nameOf(window);
  }

  /** Playwright's input does not return while a dialog is open, so the answers are given ahead. */
  private answers(from: number, until: number): string[] {
    const dialogs = ofType(this.events, 'dialog');
    return dialogs
      .filter(({ change, t }) => change === 'open' && t >= from && t < until)
      .map(({ window, t, kind, message }) => {
        const end = dialogs.find((each) => each.change === 'close' && each.window === window && each.t >= t);
        const { input } = this.inputs.find((each) => each.input.kind === 'dialog' && each.t >= t) ?? {};
        const text = end?.accepted && kind === 'prompt' && input?.kind === 'dialog' ? input.text : undefined;
        const answer = [end?.accepted ? 'accept' : 'dismiss', ...(text === undefined ? [] : [text])];
        this.watch('nextDialog', 'watchDialogs');
        return `nextDialog(${answer.map((word) => this.source.text(word)).join(', ')}); ${comment(`${kind}: ${message}`, 80)}`;
      });
  }

  private watch(name: string, helper: 'watchTabs' | 'watchDialogs'): void {
    if (!this.watching.has(name)) this.opening.unshift(`const ${name} = ${this.source.call(helper, 'context')};`);
    this.watching.add(name);
  }
}

const numberOf = (window: string): number => Number(/\d{1,9}/.exec(window)?.[0] ?? 1);
const nameOf = (window: string): string => (numberOf(window) === 1 ? 'page' : `page${numberOf(window)}`);
/** Placeholders stay as they are, which parsing would not let them. */
const pathOf = (location: string): string => /^\w+:\/\/[^/]*([^?#]*)/.exec(location)?.[1] || '/';

function heading({ findings }: Run, step: number | undefined, numbered: boolean): string[] {
  const slips = findings.filter((finding) => finding.step === step);
  if (slips.length === 0) return numbered && step !== undefined ? [`// Step ${step}`] : [];
  return slips.flatMap(({ pattern, message }) => [
    `// Step ${step}: ${PATTERNS[pattern].name}`,
    ...comments(shortened(message, 500)),
  ]);
}

/** Where an agent ends by closing every tab, the oracle looks just before. */
function withoutTidying(inputs: InputEvent[], events: RunEvent[]): InputEvent[] {
  const count = (change: string): number => ofType(events, 'window').filter((each) => each.change === change).length;
  if (count('close') === 0 || count('close') < count('open')) return inputs;
  return inputs.slice(0, inputs.findLastIndex(({ input }) => input.kind !== 'window' || input.op !== 'close') + 1);
}
