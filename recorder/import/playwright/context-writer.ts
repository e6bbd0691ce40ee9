import { stripVTControlCharacters } from 'node:util';
import { isFields } from '../../../core/json.ts';
import type { Point } from '../../../core/ui.ts';
import { textParts, type Draft } from '../convert/draft.ts';
import { DomHistory, findElement, wordsIn } from './dom.ts';
import { inputsOf } from './inputs.ts';
import { rrwebEvents, type Page } from './rrweb.ts';
import { markedTarget } from './target.ts';
import { linesOf, type Call, type Context, type FrameSnapshot, type LineOf } from './trace.ts';

/** Every frame of a tab, before, at or after one call. */
interface Capture {
  callId?: string;
  phase: string;
  main?: FrameSnapshot;
  frames: Map<string, Page>;
}

const LEVELS: Record<string, 'debug' | 'warning' | 'error' | undefined> = {
  debug: 'debug',
  verbose: 'debug',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};
const LONGEST_RESULT = 4000;
const LOG_LINES = 12;

/** Writes one browser context's calls, pages and events. */
export class ContextWriter {
  private readonly context: Context;
  private readonly draft: Draft;
  private readonly clock: (time: number) => number;
  private readonly windowOf: (pageId: string) => string;
  private readonly captures = new Map<string | undefined, Capture[]>();
  /** Which tab each call was made on, in order of time. */
  readonly turns: { t: number; pageId: string }[] = [];

  constructor(context: Context, draft: Draft, clock: (time: number) => number, windowOf: (pageId: string) => string) {
    this.context = context;
    this.draft = draft;
    this.clock = clock;
    this.windowOf = windowOf;
  }

  write(): void {
    const { lines, calls } = this.context;
    for (const event of linesOf(lines, 'event')) this.writeEvent(event);
    this.writeSnapshots();
    let pointer: Point = { x: 0, y: 0 };
    for (const call of calls.filter(isStep)) pointer = this.writeCall(call, pointer);
    for (const { time, messageType, text, pageId } of linesOf(lines, 'console')) {
      const window = pageId && this.windowOf(pageId);
      this.draft.emit(this.clock(time), { type: 'console', window, level: LEVELS[messageType] ?? 'log', text });
    }
  }

  private writeSnapshots(): void {
    const { draft } = this;
    const history = new DomHistory();
    const ordered: Capture[] = [];
    for (const { snapshot } of linesOf(this.context.lines, 'frame-snapshot')) {
      // Before version 9 a snapshot's name is PHASE@CALL.
      const [, named = '', namedCall] = /^(\w+)@(.*)$/.exec(snapshot.snapshotName ?? '') ?? [];
      const [callId, phase] = [snapshot.callId ?? namedCall, (snapshot.phase ?? named).replace('input', 'action')];
      const ofCall = this.captures.get(callId) ?? [];
      let capture = ofCall.find((each) => each.phase === phase && !each.frames.has(snapshot.frameId));
      if (!capture) ordered.push((capture = { callId, phase, frames: new Map() }));
      if (!ofCall.includes(capture)) this.captures.set(callId, [...ofCall, capture]);
      const root = history.add(snapshot);
      if (root) capture.frames.set(snapshot.frameId, { root, url: snapshot.frameUrl, doctype: snapshot.doctype });
      if (snapshot.isMainFrame) capture.main = snapshot;
    }

    let shown: { window?: string; blob?: string } = {};
    const places = new Map<string, string>();
    for (const { main, frames } of ordered) {
      const page = main && frames.get(main.frameId);
      if (!main || !page) continue;
      const [t, window, { url: location }] = [this.clock(main.timestamp), this.windowOf(main.pageId), page];
      const blob = draft.put(JSON.stringify(rrwebEvents(page, main.viewport, (id) => frames.get(id))));
      if (shown.window === window && shown.blob === blob) continue;
      shown = { window, blob };
      if ((places.get(window) ?? location) !== location)
        draft.emit(t, { type: 'navigation', window, phase: 'commit', location });
      places.set(window, location);
      const document = `d${draft.events.length}`;
      const title = wordsIn(findElement(page.root, ({ tag }) => tag === 'title')?.[0]);
      draft.emit(t, { type: 'dom', window, document, blob });
      draft.emit(t, { type: 'snapshot', window, location, title, viewport: main.viewport, document });
    }
  }

  /** Returns where it leaves the pointer. */
  private writeCall(call: Call, pointer: Point): Point {
    const { draft } = this;
    const captures = this.captures.get(call.callId) ?? [];
    const pageId = call.pageId ?? captures[0]?.main?.pageId;
    const window = pageId && this.windowOf(pageId);
    const [start, end] = [this.clock(call.startTime), this.clock(call.endTime ?? call.startTime)];
    if (pageId) this.turns.push({ t: start, pageId });
    const id = draft.toolCall(start, { id: call.callId, name: nameOf(call), arguments: argumentsOf(call) });

    // An input has no time of its own. It follows the last snapshot that was taken for it.
    const ready = captures.findLast(({ phase }) => phase !== 'after');
    const t = Math.min(end, Math.max(start, ready?.main ? this.clock(ready.main.timestamp) + 1 : start));
    const point = call.input?.point;
    const box = call.input?.box ?? { x: 0, y: 0, ...point, width: 0, height: 0 };
    // Playwright checks that a locator's element is the one that gets the input, unless it is forced.
    const pages =
      call.params?.force || !(call.params?.selector || call.class === 'ElementHandle')
        ? []
        : [...(ready?.frames.values() ?? [])];
    const target = pages.flatMap(({ root }) => markedTarget(root, call.callId, box) ?? [])[0];
    const inputs = inputsOf(call, pointer);
    for (const input of inputs) {
      const via = /^(select|upload)$/.test(input.kind) ? 'script' : 'device';
      const sent = draft.emit(t, { type: 'input', input, window, via });
      if (target) draft.emit(t, { type: 'hit', input: sent, target, window });
    }
    if (call.endTime !== undefined) draft.toolResult(end, id, hasFailed(call), textParts(resultOf(call)));
    const moved = inputs.findLast((input) => input.kind === 'pointer');
    return moved ? { x: moved.x, y: moved.y } : pointer;
  }

  private writeEvent({ time, method, params = {}, pageId = String(params.pageId) }: LineOf<'event'>): void {
    if (!/^(page|pageClosed|dialog|pageError)$/.test(method) || pageId === 'undefined') return;
    const [t, window] = [this.clock(time), this.windowOf(pageId)];
    if (method === 'page') {
      const opener = typeof params.openerPageId === 'string' ? this.windowOf(params.openerPageId) : undefined;
      this.draft.emit(t, { type: 'window', window, change: 'open', opener });
    } else if (method === 'pageClosed') this.draft.emit(t, { type: 'window', window, change: 'close' });
    else if (method === 'dialog')
      this.draft.emit(t, {
        type: 'dialog',
        window,
        change: 'open',
        kind: String(params.type),
        message: String(params.message),
      });
    else {
      const error = isFields(params.error) ? params.error.error : undefined;
      this.draft.emit(t, {
        type: 'console',
        window,
        level: 'error',
        text: isFields(error) ? String(error.message) : 'Uncaught error',
      });
    }
  }
}

/** Groups, routes and waits for events are bookkeeping round the calls that do something. */
function isStep(call: Call): boolean {
  return !/^(Test|Tracing|Route)$/.test(call.class) && !/^__|^waitForEventInfo$/.test(call.method);
}

function nameOf({ apiName, class: owner, method, params }: Call): string {
  if (apiName) return apiName;
  if (method === 'expect' && typeof params?.expression === 'string') return `expect ${params.expression}`;
  return `${owner === 'Frame' ? 'page' : owner.replace(/^./, (first) => first.toLowerCase())}.${method}`;
}

/** A selector is in Playwright's inner form. The log has the locator as it was written. */
function argumentsOf({ params = {}, log }: Call): string {
  const locator = log
    .map(({ message }) => /^waiting for ((?:get_?by|locator|frame_?locator).*)/i.exec(message)?.[1])
    .find(Boolean);
  const inner = typeof params.selector === 'string' && params.selector.includes('internal:');
  return JSON.stringify(inner && locator ? { ...params, selector: locator } : params);
}

/** An expectation that does not hold is no error to the browser. */
function hasFailed({ error, method, result, params }: Call): boolean {
  return error !== undefined || (method === 'expect' && isFields(result) && result.matches === Boolean(params?.isNot));
}

/** The reason for a timeout is in the call's log. */
function resultOf(call: Call): string {
  const log = [...new Set(call.log.map(({ message }) => message.trim()).reverse())].slice(0, LOG_LINES).reverse();
  const returned = call.result === undefined ? '' : JSON.stringify(call.result).slice(0, LONGEST_RESULT);
  return hasFailed(call) ? stripVTControlCharacters([call.error ?? returned, ...log].join('\n')) : returned;
}
