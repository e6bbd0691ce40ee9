import { byTime, ofType, type RunEvent } from '../../core/events.ts';
import { stepsOf, type Step, type StepAction } from '../../core/steps.ts';
import { Store } from '../data/store.ts';

interface Position {
  /** On the run's clock. */
  t: number;
  step?: Step;
  /** The step's latest action at that time. */
  action?: StepAction;
}

/** The one place in a run that its video, steps and panels all show. It keeps its own time, so it needs no video. */
export class Playhead extends Store<Position & { playing: boolean; speed: number }> {
  readonly steps: Step[];
  readonly start: number;
  readonly end: number;
  /** Those of every step. */
  readonly actions: { step: Step; action: StepAction }[];
  private frame = 0;

  constructor(events: readonly RunEvent[]) {
    super({ t: 0, playing: false, speed: 1 });
    const ordered = byTime(events);
    this.steps = stepsOf(events);
    this.actions = this.steps.flatMap((step) => step.actions.map((action) => ({ step, action })));
    // Before this the lab was still setting the screen up.
    const opening = [ofType(ordered, 'video')[0], ofType(ordered, 'agent.start')[0]].flatMap((event) => event?.t ?? []);
    this.end = ordered.at(-1)?.t ?? 0;
    this.start = Math.min(this.end, this.steps[0]?.start ?? Infinity, ...(opening.length > 0 ? opening : [0]));
    this.update(this.positionAt(this.end));
  }

  seek(t: number): void {
    this.update(this.positionAt(t));
  }

  /** Stops at the step's first action, or at the one that holds some of the evidence. */
  showStep(number: number, evidence: number[] = []): void {
    const step = this.steps[Math.min(Math.max(number, 1), this.steps.length) - 1];
    const action = step?.actions.find((each) => isEvidence(step, each, evidence)) ?? step?.actions[0];
    if (step) this.show(step, action);
  }

  show(step: Step, action?: StepAction): void {
    this.pause();
    this.update({ step, action, t: action?.start ?? step.start });
  }

  moveByAction(by: 1 | -1): void {
    const { t, action } = this.value;
    const all = this.actions;
    const next = action
      ? all[all.findIndex((each) => each.action === action) + by]
      : by > 0
        ? all.find((each) => each.action.start >= t)
        : all.findLast((each) => each.action.start < t);
    if (next) this.show(next.step, next.action);
  }

  /** The moments that Before and After show: round the current action, or round the step if it has none. */
  bracket(): { before: number; after: number } {
    const { step, action } = this.value;
    if (!action) return { before: step?.start ?? this.start, after: step?.end ?? this.end };
    const next = this.actions[this.actions.findIndex((each) => each.action === action) + 1];
    return { before: action.start, after: next?.action.start ?? this.end };
  }

  toggle(): void {
    if (this.value.playing) return this.pause();
    if (this.value.t >= this.end) this.seek(this.start);
    this.playUntil(this.end);
  }

  /** `arrived` is not called if it is paused on the way. */
  playUntil(time: number, arrived?: () => void): void {
    cancelAnimationFrame(this.frame);
    this.update({ playing: true });
    let last = performance.now();
    const advance = (): void => {
      const now = performance.now();
      const t = Math.min(time, this.value.t + (now - last) * this.value.speed);
      this.seek(t);
      last = now;
      if (t < time) this.frame = requestAnimationFrame(advance);
      else {
        this.pause();
        arrived?.();
      }
    };
    this.frame = requestAnimationFrame(advance);
  }

  pause(): void {
    cancelAnimationFrame(this.frame);
    if (this.value.playing) this.update({ playing: false });
  }

  private positionAt(time: number): Position {
    const t = Math.min(Math.max(time, this.start), this.end);
    const step = this.steps.findLast(({ start }) => start <= t) ?? this.steps[0];
    return { t, step, action: step?.actions.findLast(({ start }) => start <= t) };
  }
}

/** Evidence may name an action's inputs, or the hits that they made. */
export function isEvidence(step: Step, { inputs }: StepAction, evidence: number[]): boolean {
  const hits = ofType(step.events, 'hit').filter(({ id }) => evidence.includes(id));
  return inputs.some((id) => evidence.includes(id) || hits.some(({ input }) => input === id));
}
