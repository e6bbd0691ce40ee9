import { Store } from '../data/store.ts';
import type { Playhead } from '../run/playhead.ts';
import type { PairedSteps } from './step-pairs.ts';

/** Keeps playheads at one row of an alignment. In playing, whichever ends a row first waits there for the others. */
export class Lockstep extends Store<{ step: number; playing: boolean }> {
  readonly last: number;
  private readonly playheads: Playhead[];
  private readonly pairs: PairedSteps[];

  constructor(playheads: Playhead[], pairs: PairedSteps[]) {
    super({ step: 1, playing: false });
    this.playheads = playheads;
    this.pairs = pairs;
    this.last = Math.max(1, pairs.length);
  }

  show(wanted: number): void {
    const step = Math.max(1, Math.min(wanted, this.last));
    this.pause();
    for (const [side, playhead] of this.playheads.entries()) {
      const own = this.pairs[step - 1]?.steps[side];
      if (own) playhead.showStep(own.number);
      else playhead.seek(playhead.end);
    }
    this.update({ step });
  }

  toggle(): void {
    if (this.value.playing) this.pause();
    else this.play(this.playheads.every(({ value, end }) => value.t >= end) ? 1 : this.value.step);
  }

  pause(): void {
    for (const playhead of this.playheads) playhead.pause();
    this.update({ playing: false });
  }

  private play(number: number): void {
    if (number > this.last) return this.pause();
    const resumed = number === this.value.step;
    this.update({ step: number, playing: true });
    let moving = this.playheads.length;
    for (const [side, playhead] of this.playheads.entries()) {
      const step = this.pairs[number - 1]?.steps[side];
      if (step && !resumed && step !== this.pairs[number - 2]?.steps[side]) playhead.seek(step.start);
      // A step's end is already the next one's start.
      const end = step && step.number < playhead.steps.length ? Math.max(step.start, step.end - 0.01) : playhead.end;
      playhead.playUntil(end, () => --moving === 0 && this.play(number + 1));
    }
  }
}
