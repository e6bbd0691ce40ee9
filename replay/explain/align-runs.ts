import type { Action } from '../../core/actions.ts';
import type { Alignment, Parting, PartingKind, StepPair } from '../../core/parting.ts';
import {
  both,
  inActions,
  inPauses,
  inPrompts,
  inReplies,
  inScreens,
  type Both,
  type Difference,
} from './differences.ts';
import type { Track, Turn } from './track.ts';

const LINES_KEPT = 6;
const LINE_CHARACTERS = 300;

/** Lines two runs up, and finds where each kind of difference first shows. */
export function alignRuns(tracks: Both<Track>): Alignment {
  const [a, b] = tracks;
  const by = a.hasCalls === b.hasCalls || a.steps.length === 0 || b.steps.length === 0 ? 'step' : 'action';
  const turns = both(tracks, (track) => track.turns(by));
  const walk = new Walk(tracks);
  const pairs = Array.from({ length: Math.max(turns[0].length, turns[1].length) }, (_, at): StepPair => {
    const pair = both(turns, (each) => each[at]);
    return { steps: both(pair, (turn) => turn?.number ?? null), differs: walk.step(at + 1, pair) };
  });
  const last = pairs.at(-1);
  const atEnd = walk.end(Math.max(1, pairs.length));
  if (last) last.differs ??= atEnd;
  return { runs: [a.id, b.id], by, pairs, partings: walk.partings };
}

/** Goes through two runs in the order of cause and effect: screen, prompt, reply, input, and the screen again. */
class Walk {
  readonly partings: Parting[] = [];
  private readonly tracks: Both<Track>;
  private lastShared: { step: number; actions: Both<Action> } | undefined;
  private firstOddPause: Parting | undefined;

  constructor(tracks: Both<Track>) {
    this.tracks = tracks;
  }

  step(step: number, [a, b]: Both<Turn | undefined>): PartingKind | null {
    if (!a || !b)
      return this.note(step, [{ kind: 'end', sides: both([a, b], (turn) => [turn ? 'went on' : 'had ended']) }]);
    const turns = [a, b] as const;
    const found = [
      ...this.screens([a.start, b.start]),
      this.has('prompt') ? undefined : inPrompts(this.tracks, turns),
      inReplies(this.tracks, turns),
    ];
    for (let at = 0; at < Math.max(a.actions.length, b.actions.length); at++) {
      const [first, second] = [a.actions[at], b.actions[at]];
      // The screen goes on changing while a model thinks.
      if (first && second) found.push(...this.screens([first.start, second.start]));
      found.push(inActions([first, second]));
      if (first && second && !found.some(matters)) this.share(step, [first, second]);
    }
    // To have come early or late is no parting, unless something came of it.
    return found.some(matters) ? this.note(step, found) : null;
  }

  end(step: number): PartingKind | null {
    const kind = this.note(step, this.screens([Infinity, Infinity]));
    if (this.partings.length === 0 && this.firstOddPause) this.partings.push(this.firstOddPause);
    return kind;
  }

  private share(step: number, actions: Both<Action>): void {
    this.lastShared = { step, actions };
    const pause = inPauses(this.tracks, actions);
    this.firstOddPause ??= pause && { step, ...pause };
  }

  private screens(times: Both<number>): Difference[] {
    const difference = this.has('screen') ? undefined : inScreens(this.tracks, times);
    if (difference?.kind === 'timing' && this.partings.length > 0) return [];
    // The same input on the same screen had another effect. If it came at another time, that differed first.
    if (difference?.kind === 'screen' && this.partings.length === 0 && this.lastShared) {
      const pause = inPauses(this.tracks, this.lastShared.actions);
      if (pause) this.note(this.lastShared.step, [pause]);
    }
    return difference ? [difference] : [];
  }

  private has(kind: PartingKind): boolean {
    return this.partings.some((parting) => parting.kind === kind);
  }

  private note(step: number, found: (Difference | undefined)[]): PartingKind | null {
    const differences = found.filter((each) => each !== undefined);
    for (const { kind, sides } of differences)
      if (!this.has(kind)) this.partings.push({ step, kind, sides: both(sides, shortened) });
    return differences[0]?.kind ?? null;
  }
}

function matters(difference: Difference | undefined): boolean {
  return difference !== undefined && difference.kind !== 'timing';
}

function shortened(lines: string[]): string[] {
  const kept = lines.slice(0, LINES_KEPT).map((line) => line.slice(0, LINE_CHARACTERS));
  return lines.length > LINES_KEPT ? [...kept, `and ${lines.length - LINES_KEPT} more`] : kept;
}
