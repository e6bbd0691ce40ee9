import { z } from 'zod';
import { actionsOf } from '../../../../core/actions.ts';
import type { EventOf } from '../../../../core/events.ts';
import type { Input } from '../../../../core/input.ts';
import { describeElement } from '../../../../core/ui.ts';
import type { Sink } from '../../../sink.ts';
import {
  callSchema,
  changesDevice,
  describeCall,
  elementsIn,
  readCall,
  sessionApp,
  subjectOf,
  withElementIds,
  type Call,
} from '../../../taps/wda/calls.ts';
import { gestureOf } from '../../../taps/wda/gestures.ts';
import { atOnce } from '../../../taps/wda/touches.ts';
import { jsonRequest, type Wda, type WdaAnswer, type WdaRequest } from '../../../taps/wda/wda.ts';
import type { Reading } from '../reading.ts';
import { WINDOW } from '../screen-log.ts';
import { describeElementOf, elementSchema, findAgain, type KnownElement } from './elements.ts';
import { hitOf } from './hits.ts';
import type { ScreenReader } from './screen-reader.ts';
import { boxOf, roleOf } from './source.ts';

/** A call's first input carries the call. The others are sent with it. */
const nativeSchema = z.union([
  z.object({ call: callSchema, elements: z.record(z.string(), elementSchema) }),
  z.object({ continues: z.literal(true) }),
]);
/** Errors by which WebDriverAgent turns a call down before it touches the device. A replay must not make good such a call. */
const REFUSALS = new Set([
  'unknown command',
  'unknown method',
  'invalid session id',
  'invalid argument',
  'stale element reference',
]);
const SEVERAL_FINGERS = new Set(['actions', 'pinch', 'rotate', 'twoFingerTap', 'tapWithNumberOfTaps']);

interface Sent {
  call: Call;
  elements: Map<string, KnownElement>;
  before: Reading | string;
  began: number;
}

/** Sends calls on to WebDriverAgent, and records the inputs among them with the elements that they reach. */
export class InputLog {
  /** The agent's last act was to end a session, and with it the app. */
  appQuit = false;
  private readonly wda: Wda;
  private readonly screen: ScreenReader;
  private readonly sink: Sink;
  private readonly beforeAppQuits: () => Promise<void>;
  private readonly recorded: EventOf<'input'>[] = [];
  /** WebDriverAgent takes one call at a time, so nothing is lost by doing so here. */
  private queue: Promise<unknown> = Promise.resolve();
  /** A session whose end quits its app. */
  private appSession: string | undefined;

  constructor(wda: Wda, screen: ScreenReader, sink: Sink, beforeAppQuits: () => Promise<void>) {
    this.wda = wda;
    this.screen = screen;
    this.sink = sink;
    this.beforeAppQuits = beforeAppQuits;
  }

  /** Resolves once the inputs that are under way have been recorded. */
  async idle(): Promise<void> {
    await this.queue;
  }

  async send(request: WdaRequest): Promise<WdaAnswer> {
    const { session, ...call } = readCall(request);
    if (!changesDevice(call)) return this.idle().then(() => this.wda.send(request));
    // Outside the queue, which the oracle waits for.
    const quits = call.method === 'DELETE' && call.route === '' && session !== undefined && session === this.appSession;
    if (quits) await this.beforeAppQuits();
    const answer = this.queue.then(() => this.perform(request, call, session));
    this.queue = answer.catch(() => {});
    const { error } = await answer;
    if (error === undefined) this.appQuit = quits;
    if (error === undefined && sessionApp(call)?.quits) this.appSession = this.wda.session;
    return answer;
  }

  /** Resolves to the reason where it could not be sent. */
  async deliver({ native }: Pick<EventOf<'input'>, 'native'>): Promise<string | undefined> {
    const { data } = nativeSchema.safeParse(native);
    if (!data) return 'it was not recorded from WebDriverAgent';
    if (!('call' in data)) return undefined;
    const ids = new Map<string, string>();
    for (const [from, known] of Object.entries(data.elements)) {
      const element = describeElement({ role: roleOf(known.type), name: known.name ?? '' });
      const to = await findAgain(this.wda, known).catch(() => undefined);
      if (to === undefined) return `${element} is not on the screen`;
      ids.set(from, to);
      if (to !== from)
        this.sink.emit({ type: 'replay.mapping', step: actionsOf(this.recorded).length + 1, from, to, element });
    }
    const { method, route, inSession, body } = withElementIds(data.call, ids);
    const { error } = await this.send(jsonRequest(method, inSession ? await this.wda.inSession(route) : route, body));
    return error !== undefined && REFUSALS.has(error) ? `WebDriverAgent answered "${error}"` : undefined;
  }

  private async perform(request: WdaRequest, call: Call, session: string | undefined): Promise<WdaAnswer> {
    const before = await this.screen.beforeInput();
    const elements = new Map<string, KnownElement>();
    for (const id of elementsIn(call)) {
      const known = await describeElementOf(this.wda, session ?? '', id).catch(() => undefined);
      if (known) elements.set(id, known);
    }
    const inputEnded = this.screen.inputBegins();
    const sent = { call, elements, before, began: this.sink.now() };
    let answer: WdaAnswer | undefined;
    try {
      return (answer = await this.wda.send(request));
    } finally {
      if (!REFUSALS.has(answer?.error ?? '')) this.record(sent, answer !== undefined && answer.error === undefined);
      inputEnded(this.sink.now() + 0.01);
    }
  }

  private record({ call, elements, before, began }: Sent, succeeded: boolean): void {
    const { sink } = this;
    const missing = (what: string, reason: string): void => void sink.emit({ type: 'capture.missing', what, reason });
    const { verb, element = '' } = subjectOf(call);
    const gesture = gestureOf(call, { screen: this.screen.latest?.tree.box ?? boxOf({}), elements });
    if (!gesture && SEVERAL_FINGERS.has(verb))
      missing('some actions', 'the lab replays gestures of several fingers, but does not list them');
    const inputs = gesture?.length ? gesture : atOnce({ kind: 'command', command: describeCall(call) });

    let moved = false;
    for (const [index, { input, afterMs }] of inputs.entries()) {
      const native = index === 0 ? { call, elements: Object.fromEntries(elements) } : { continues: true };
      const t = Math.min(began + afterMs, sink.now());
      const event = { type: 'input', t, input, window: WINDOW, via: 'device', by: 'program', native } as const;
      const id = sink.emit(event);
      this.recorded.push({ ...event, id });
      if (!succeeded || !isAimed(input)) continue;
      if (typeof before === 'string') missing('the target of an input', before);
      else if (moved) missing('some targets', 'one call sent several gestures, with no pause to look');
      else {
        const target = hitOf(input, call, elements.get(element), before.tree);
        if (target) sink.emit({ type: 'hit', t, input: id, target, window: WINDOW });
      }
      // The screen is known up to the first input that may move the focus or change the page.
      moved ||= input.kind === 'pointer' || (input.kind === 'key' && !['Backspace', 'Delete'].includes(input.key));
    }
  }
}

function isAimed(input: Input): boolean {
  if (input.kind === 'pointer') return input.phase === 'down' && input.count === undefined;
  return input.kind === 'key' ? input.phase === 'down' : !['command', 'launch', 'navigate'].includes(input.kind);
}
