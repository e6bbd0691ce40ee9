import { setMaxListeners } from 'node:events';
import { isValid } from '../../core/campaign.ts';
import type { Budget } from '../../core/minimize/budget.ts';
import type { Cut } from '../../core/minimize/cut.ts';
import type { Run } from '../../core/run.ts';
import type { Tally } from '../../core/statistics.ts';

/** A rate is measured until the failure has come back this often, or for the most trials. */
export const ENOUGH_FAILURES = 5;
const MOST_INVALID_IN_A_ROW = 6;

/** Ends the search before it is done. */
export class Stopped extends Error {
  readonly why: 'budget' | 'interrupted' | 'invalid';

  constructor(why: Stopped['why'], problem = '') {
    super(problem);
    this.why = why;
  }
}

export interface TrialOptions {
  budget: Budget;
  jobs: number;
  signal: AbortSignal;
  play(cut: Cut, signal: AbortSignal): Promise<Run>;
  /** Asked once for each valid run, and again after `judgeAgain`. */
  failsAlike(run: Run): boolean;
  onTrial(): void;
}

interface Tried {
  runs: Run[];
  underWay: number;
}

/** Runs cuts, several at once and within the budget, and remembers what came of each. */
export class Trials {
  count = 0;
  private readonly options: TrialOptions;
  private readonly tried = new Map<string, Tried>();
  private readonly verdicts = new Map<Run, boolean>();
  private readonly signal: AbortSignal;
  private readonly overtime: AbortSignal | undefined;
  private invalidInARow = 0;
  private stopped: Stopped | undefined;

  constructor(options: TrialOptions) {
    const { budget, signal } = options;
    this.options = options;
    this.overtime = budget.ms === null ? undefined : AbortSignal.timeout(budget.ms);
    this.signal = AbortSignal.any([signal, ...(this.overtime ? [this.overtime] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** The trials of a cut that failed in the same way. */
  failures(cut: Cut): Run[] {
    return this.of(cut).runs.filter((run) => this.failed(run));
  }

  /** Of the cut's valid trials, from the one numbered `from` on. */
  tally(cut: Cut, from = 0): Tally {
    const runs = this.of(cut).runs.slice(from);
    return { count: runs.filter((run) => this.failed(run)).length, of: runs.length };
  }

  judgeAgain(): void {
    this.verdicts.clear();
  }

  async measure(cut: Cut, most: number, from = 0): Promise<Tally> {
    const tried = this.of(cut);
    await this.work(() => {
      const { count, of } = this.tally(cut, from);
      return count + tried.underWay < ENOUGH_FAILURES && of + tried.underWay < most ? cut : undefined;
    });
    return this.tally(cut, from);
  }

  async firstFailing(cuts: Cut[], repeats: number): Promise<number | undefined> {
    const entries = cuts.map((cut) => ({ cut, tried: this.of(cut) }));
    const first = (): number => entries.findIndex(({ tried }) => tried.runs.some((run) => this.failed(run)));
    const wanted = ({ tried }: (typeof entries)[number]): boolean => tried.runs.length + tried.underWay < repeats;
    await this.work(() => (first() === -1 ? entries.find(wanted)?.cut : undefined)).catch((error: unknown) => {
      // What the last trials found is kept. The next call is stopped.
      if (!(error instanceof Stopped) || first() === -1) throw error;
    });
    return first() === -1 ? undefined : first();
  }

  private failed(run: Run): boolean {
    const verdict = this.verdicts.get(run) ?? this.options.failsAlike(run);
    this.verdicts.set(run, verdict);
    return verdict;
  }

  private of(cut: Cut): Tried {
    const key = JSON.stringify([cut.actions, cut.faults, cut.waits.toSorted(), cut.pauses]);
    const tried = this.tried.get(key) ?? { runs: [], underWay: 0 };
    this.tried.set(key, tried);
    return tried;
  }

  /** Keeps every job busy for as long as `next` wants a trial, and sees those under way to their end. */
  private async work(next: () => Cut | undefined): Promise<void> {
    const underWay = new Set<Promise<void>>();
    try {
      for (let cut = next(); cut || underWay.size > 0; cut = next()) {
        const stopped = this.whyStopped();
        if (cut && !stopped && underWay.size < this.options.jobs) {
          const trial: Promise<void> = this.trial(cut).finally(() => underWay.delete(trial));
          underWay.add(trial);
        } else if (underWay.size > 0) await Promise.race(underWay);
        else if (stopped) throw stopped;
      }
    } finally {
      await Promise.allSettled(underWay);
    }
  }

  private whyStopped(): Stopped | undefined {
    const { signal, budget } = this.options;
    if (signal.aborted) return new Stopped('interrupted');
    const spent = this.overtime?.aborted || this.count >= (budget.trials ?? Infinity);
    return this.stopped ?? (spent ? new Stopped('budget') : undefined);
  }

  private async trial(cut: Cut): Promise<void> {
    const tried = this.of(cut);
    this.count++;
    tried.underWay++;
    const run = await this.options.play(cut, this.signal).finally(() => tried.underWay--);
    if (isValid(run)) {
      tried.runs.push(run);
      this.failed(run);
      this.invalidInARow = 0;
    } else if (run.outcome === 'invalid') {
      if (++this.invalidInARow >= MOST_INVALID_IN_A_ROW) this.stopped = new Stopped('invalid', run.problem ?? '');
    } else if (!this.signal.aborted) this.stopped = new Stopped('interrupted');
    this.options.onTrial();
  }
}
