import { createHash } from 'node:crypto';
import { parseDuration } from '../../core/duration.ts';
import { messageOf } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { timesOf, valueOf, type Fault } from '../../core/faults.ts';
import { FAULT_KINDS } from '../../core/faults/catalogue.ts';
import { NO_LUCK } from '../../core/faults/logged.ts';
import type { Injector } from '../../recorder/faults/injector.ts';
import { INJECTORS } from '../../recorder/faults/list.ts';
import { Scope } from '../../recorder/process/scope.ts';
import type { Sink } from '../../recorder/sink.ts';
import type { Reach } from '../../recorder/surfaces/reach.ts';
import { TIMED_OUT, within } from '../../recorder/waiting.ts';

/** For the screen to take a fault, or to be rid of it. */
const PATIENCE_MS = 20_000;

/** One fault in one run: it waits for its trigger, lasts, and is over. */
export class ArmedFault {
  readonly fault: Fault;
  readonly injector: Injector;
  readonly value: string;
  state: 'waiting' | 'lasting' | 'over' = 'waiting';
  private readonly sink: Sink;
  private readonly dice: string;
  private readonly scope = new Scope();
  private readonly draws = new Map<string, number>();
  private left: number;
  private logged = false;
  private begun = false;
  private placing: Promise<unknown> | undefined;
  private ending: Promise<void> | undefined;

  /** Faults with the same `dice` come up alike. */
  constructor(fault: Fault, sink: Sink, dice: string) {
    this.fault = fault;
    this.injector = INJECTORS[fault.kind];
    this.value = valueOf(fault);
    this.left = timesOf(fault);
    this.sink = sink;
    this.dice = dice;
  }

  /** What it does, as a sentence begins. */
  get words(): string {
    return FAULT_KINDS[this.fault.kind].words(this.value).replace(/^./, (first) => first.toUpperCase());
  }

  /** Resolves once it is in place, or is known not to be. It never throws. */
  async begin(reach: Reach | undefined): Promise<void> {
    if (this.state !== 'waiting') return void (await this.placing);
    this.state = 'lasting';
    this.begun = true;
    this.placing = 'web' in this.injector ? this.place(reach) : undefined;
    if (this.placing) await this.placing;
    const lastsMs = parseDuration(this.fault.for ?? '');
    if (lastsMs === undefined) return;
    const timer = setTimeout(() => void this.end(), lastsMs);
    this.scope.defer(() => clearTimeout(timer));
  }

  /** Whether it applies to one more request or call. Each `subject` has its own draws, so their order does not matter. */
  strikes(subject: string): boolean {
    if (this.state !== 'lasting' || this.left < 1 || !this.comesUp(subject)) return false;
    this.left--;
    return true;
  }

  log(phase: EventOf<'fault'>['phase'], message: string, more: { t?: number; request?: number } = {}): void {
    this.logged = true;
    this.sink.emit({ type: 'fault', fault: this.fault, phase, message, ...more });
  }

  /** A run that passed must not seem to have withstood a fault that it never had. */
  logIfUnused(): void {
    if (this.logged) return;
    const subject = 'rule' in this.injector ? 'request' : 'model call';
    const why = !this.begun ? 'its moment never came' : this.draws.size > 0 ? NO_LUCK : `no ${subject} came for it`;
    this.log('skipped', `${this.words}: left out, since ${why}`);
  }

  /** Undoes it. */
  end(): Promise<void> {
    return (this.ending ??= this.undo());
  }

  private async undo(): Promise<void> {
    if (this.placing) await this.placing;
    const shown = this.state === 'lasting' && this.placing && !FAULT_KINDS[this.fault.kind].final;
    this.state = 'over';
    const errors = await within(PATIENCE_MS, this.scope.close());
    const problem = errors === TIMED_OUT ? 'the screen did not answer' : errors.map(messageOf).join('; ');
    if (problem)
      this.sink.emit({ type: 'capture.missing', what: `the undoing of ${this.fault.kind}`, reason: problem });
    else if (shown) this.log('end', `Undone: ${FAULT_KINDS[this.fault.kind].words(this.value)}`);
  }

  private async place(reach: Reach | undefined): Promise<void> {
    const t = this.sink.now();
    const problem = this.comesUp('') ? await within(PATIENCE_MS, this.inject(reach)).catch(messageOf) : NO_LUCK;
    if (problem === undefined) return this.log('start', this.words, { t });
    this.state = 'over';
    this.log(
      'skipped',
      `${this.words}: left out, since ${problem === TIMED_OUT ? 'the screen did not answer' : problem}`,
      { t },
    );
    await within(PATIENCE_MS, this.scope.close());
  }

  private async inject(reach: Reach | undefined): Promise<undefined> {
    const { injector, value, scope } = this;
    if (!reach || !('web' in injector)) throw new Error('this screen takes no faults');
    if (reach.on === 'web') await injector.web(reach, { value, scope });
    else if (reach.on === 'desktop') await injector.desktop(reach, { value, scope });
    else await injector.android(reach, { value, scope });
    return undefined;
  }

  private comesUp(subject: string): boolean {
    const draw = this.draws.get(subject) ?? 0;
    this.draws.set(subject, draw + 1);
    const hash = createHash('sha256').update(`${this.dice} ${subject} ${draw}`).digest();
    return hash.readUInt32BE() / 2 ** 32 < (this.fault.chance ?? 1);
  }
}
