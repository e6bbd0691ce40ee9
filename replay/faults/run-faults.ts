import { parseDuration } from '../../core/duration.ts';
import { ofType, type RunEvent } from '../../core/events.ts';
import type { Fault } from '../../core/faults.ts';
import { matchesAddress } from '../../core/faults/triggers.ts';
import type { Input } from '../../core/input.ts';
import type { Scope } from '../../recorder/process/scope.ts';
import type { RunWriter } from '../../recorder/store/run-writer.ts';
import type { Reach } from '../../recorder/surfaces/reach.ts';
import type { Surface } from '../../recorder/surfaces/surface.ts';
import type { HeldRequest, RequestRule, Ruling } from '../../recorder/surfaces/web/traffic/interception.ts';
import type { Interceptor } from '../../recorder/taps/model/intercept.ts';
import { playActions } from '../action-player.ts';
import { countActions } from './action-count.ts';
import { ArmedFault } from './armed-fault.ts';
import { cueOf } from './cues.ts';

/** Where inputs cannot be held, an action is taken to be over after this long without one. */
const ACTION_GAP_MS = 100;

/** The faults of one run: it begins each at its trigger, and undoes them all. */
export class RunFaults {
  private readonly armed: ArmedFault[];
  private readonly writer: RunWriter;
  private readonly timers = new Set<NodeJS.Timeout>();
  /** The screen faults whose `url` has been asked for, which may be before the screen can take them. */
  private readonly requested = new Set<Fault>();
  private reach: Reach | undefined;
  private phase: 'opening' | 'turn' | 'ended' = 'opening';
  private sparing = 0;
  /** Whatever has been begun so far is in place once this resolves. */
  private placed: Promise<unknown> = Promise.resolve();
  private gap: NodeJS.Timeout | undefined;

  constructor(faults: readonly Fault[], writer: RunWriter) {
    this.writer = writer;
    // Not by its place in the list or its trigger, which change as a run is replayed and minimised.
    const diceOf = ({ kind }: Fault, at: number): string =>
      `${writer.manifest.seed} ${kind} ${faults.slice(0, at).filter((other) => other.kind === kind).length}`;
    this.armed = faults.map((fault, at) => new ArmedFault(fault, writer, diceOf(fault, at)));
    // What the start page asks for as it loads can be late too.
    for (const each of this.armed) if ('rule' in each.injector && !hasMoment(each.fault)) void each.begin(undefined);
  }

  /** For the browser or the virtual phone, before it opens. */
  get requestRules(): RequestRule[] {
    const watching = this.armed.filter(({ injector, fault }) => 'rule' in injector || fault.url !== undefined);
    return watching.map((each) => (request) => this.rule(each, request));
  }

  /** For the model tap. A step's faults are in place before its reply is asked for. */
  get intercept(): Interceptor | undefined {
    if (this.armed.length === 0) return undefined;
    return async (call, hungUp) => {
      const request = this.writer.events.findLast(({ type }) => type === 'model.request')?.id;
      await this.begin(({ step = Infinity }) => step <= call.step);
      // Delays come first, so that a reply can be both late and wrong.
      for (const each of this.armed.toSorted((a, b) => Number(isDelay(b)) - Number(isDelay(a)))) {
        if (hungUp.aborted || !('answer' in each.injector) || !each.strikes('')) continue;
        each.log('start', each.words, { request });
        const answer = await each.injector.answer(call, each.value, hungUp);
        if (answer) return answer;
      }
      return undefined;
    };
  }

  /** Once the start screen is ready: puts in place those that have no trigger, and watches for the others'. */
  async arm({ reach }: Surface, scope: Scope): Promise<void> {
    if (this.armed.length === 0) return;
    this.reach = reach;
    this.phase = 'turn';
    scope.defer(async () => {
      await this.lift();
      await Promise.all(this.armed.map((each) => each.end()));
      for (const each of this.armed) each.logIfUnused();
    });
    const { mode, source } = this.writer.manifest;
    // Recorded inputs bring their own cues.
    const live = mode !== 'actions' || source === null;
    const gate = reach && 'gate' in reach ? reach.gate : undefined;
    this.writer.onEvent((event) => {
      if (event.type === 'agent.start') this.startClocks();
      else if (live && event.type === 'tool.call') void this.follow();
      else if (live && event.type === 'input') this.afterInput(event.input, gate !== undefined);
    });
    if (live && gate) gate.beforeInput = (input) => this.follow(input);
    await this.begin((fault) => !hasMoment(fault) && (fault.url === undefined || this.requested.has(fault)));
    if (live && !gate && reach) await this.begin(({ action }) => action === 1);
  }

  /** An `actions` replay's turn. */
  play(source: readonly RunEvent[], surface: Surface, signal: AbortSignal): Promise<void> {
    const cued = new Map(this.armed.map(({ fault }) => [fault, cueOf(fault, source)]));
    const cues = new Map(
      [...cued.values()].flatMap((id) =>
        id === undefined ? [] : [[id, () => this.begin((fault) => cued.get(fault) === id)]],
      ),
    );
    const deliver: Surface['deliver'] = async (...input) => {
      await this.placed;
      const lost = this.armed.some(({ fault, state }) => fault.kind === 'lost-device' && state === 'lasting');
      return lost ? 'the device is out of reach' : surface.deliver(...input);
    };
    return playActions(source, { ...surface, deliver }, this.writer, signal, cues);
  }

  /** Once the agent has ended: clears the screen for the oracle. What its last action set off may still fail or be late. */
  async lift(): Promise<void> {
    this.phase = 'ended';
    for (const timer of [...this.timers, this.gap]) clearTimeout(timer);
    const onScreen = this.armed.filter(({ injector }) => 'web' in injector);
    // Nothing else can be undone on a display that does not answer.
    const lost = onScreen.filter(({ fault }) => fault.kind === 'lost-device');
    for (const each of [...lost, ...onScreen.toReversed()]) await each.end();
  }

  /** The oracle's own requests are left alone. */
  async spare<T>(work: () => Promise<T>): Promise<T> {
    this.sparing++;
    return work().finally(() => this.sparing--);
  }

  private async begin(isDue: (fault: Fault) => boolean): Promise<void> {
    for (const each of this.armed) {
      if (each.state !== 'waiting' || this.phase !== 'turn' || !isDue(each.fault)) continue;
      if ('web' in each.injector) this.placed = this.placed.then(() => each.begin(this.reach));
      else void each.begin(this.reach);
    }
    await this.placed;
  }

  private startClocks(): void {
    for (const { fault } of this.armed) {
      const ms = parseDuration(fault.after ?? '');
      if (ms !== undefined) this.timers.add(setTimeout(() => void this.begin((each) => each === fault), ms));
    }
  }

  /** Begins those whose action or step has come, counting `next`, or else `ahead` more actions. */
  private follow(next?: Input, ahead = 0): Promise<void> {
    const { events } = this.writer;
    const counts = this.armed.some(({ state, fault }) => state === 'waiting' && (fault.action ?? fault.step));
    const actions = counts ? countActions(events, next) + ahead : 0;
    const hasModel = !counts || events.some(({ type }) => type === 'model.request');
    const steps = hasModel ? 0 : ofType(events, 'tool.call').length || actions;
    return this.begin(({ action = Infinity, step = Infinity }) => action <= actions || step <= steps);
  }

  /** A script's input passes no gate, and a desktop has none. */
  private afterInput(input: Input, gated: boolean): void {
    void this.follow();
    clearTimeout(this.gap);
    if (gated || ('phase' in input && input.phase === 'down')) return;
    const clicked = input.kind === 'pointer' && input.phase === 'up';
    this.gap = setTimeout(() => void this.follow(undefined, 1), clicked ? 0 : ACTION_GAP_MS);
  }

  private rule(each: ArmedFault, request: HeldRequest): Ruling | undefined {
    const { fault, injector } = each;
    const { method, url, kind } = request;
    const byScript = kind === 'Fetch' || kind === 'XHR';
    const [address = ''] = url.split('?');
    // A start page that cannot load would be no experiment on the agent, and nobody waits for an icon.
    const spared = (this.phase === 'opening' && !byScript) || kind === 'Preflight' || address.endsWith('/favicon.ico');
    if (spared || this.sparing > 0 || !matchesAddress(fault.url ?? '', url)) return undefined;
    if (!('rule' in injector)) {
      this.requested.add(fault);
      return void this.begin((other) => other === fault);
    }
    // Without its port and query, which differ from run to run.
    if (!each.strikes(`${method} ${address.replace(/:\d+\//, '/')}`)) return undefined;
    each.log('start', `${each.words}: ${method} ${address}`);
    return injector.rule(request, each.value);
  }
}

function hasMoment({ step, action, after }: Fault): boolean {
  return (step ?? action ?? after) !== undefined;
}

function isDelay({ fault }: ArmedFault): boolean {
  return fault.kind === 'slow-model';
}
