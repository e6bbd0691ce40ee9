import { Store } from '../data/store.ts';
import type { Playhead } from '../run/playhead.ts';

/** Keeps playheads at one step. In playing, whichever ends a step first waits there for the others. */
export class Lockstep extends Store<{ step: number; playing: boolean }> {
  readonly last: number;
  private readonly playheads: Playhead[];

  constructor(playheads: Playhead[]) {
    super({ step: 1, playing: false });
    this.playheads = playheads;
    this.last = Math.max(1, ...playheads.map(({ steps }) => steps.length));
  }

  show(wanted: number): void {
    const step = Math.max(1, Math.min(wanted, this.last));
    this.pause();
    for (const playhead of this.playheads) {
      if (step <= playhead.steps.length) playhead.showStep(step);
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
    for (const playhead of this.playheads) {
      const step = playhead.steps[number - 1];
      if (step && !resumed) playhead.seek(step.start);
      // A step's end is already the next one's start.
      const end = step && number < playhead.steps.length ? Math.max(step.start, step.end - 0.01) : playhead.end;
      playhead.playUntil(end, () => --moving === 0 && this.play(number + 1));
    }
  }
}
