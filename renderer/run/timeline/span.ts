import { Store } from '../../data/store.ts';
import type { Playhead } from '../playhead.ts';

const SHORTEST_MS = 200;

/** The part of a run that its timeline shows. It goes with the playhead when that leaves it. */
export class Span extends Store<{ from: number; to: number }> {
  private readonly playhead: Playhead;

  constructor(playhead: Playhead) {
    super({ from: playhead.start, to: playhead.end });
    this.playhead = playhead;
    playhead.subscribe(() => {
      const { t } = playhead.value;
      const { from, to } = this.value;
      if (t < from || t > to) this.show(t - (to - from) * (t > to ? 0.25 : 0.75), to - from);
    });
  }

  /** The time that it zooms about stays where it is on the screen. */
  zoom(factor: number, about = this.playhead.value.t): void {
    const { from, to } = this.value;
    const length = Math.max(SHORTEST_MS, (to - from) / factor);
    this.show(about - ((about - from) / (to - from)) * length, length);
  }

  /** By a share of its length. */
  pan(share: number): void {
    const { from, to } = this.value;
    this.show(from + (to - from) * share, to - from);
  }

  private show(wanted: number, length: number): void {
    const { start, end } = this.playhead;
    const from = Math.max(start, Math.min(wanted, end - length));
    this.update({ from, to: Math.min(end, from + length) });
  }
}
