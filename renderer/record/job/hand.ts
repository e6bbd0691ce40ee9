import type { HandInput } from '../../../core/hand.ts';
import type { DataSource } from '../../data/source.ts';
import { toast, toastError } from '../../parts/toast.tsx';

/** Sends a person's inputs in order. Those that come while some are on their way wait, and go together. */
export class Hand {
  private readonly source: DataSource;
  private readonly job: string;
  private waiting: HandInput[] = [];
  private sending: Promise<void> = Promise.resolve();

  constructor(source: DataSource, job: string) {
    this.source = source;
    this.job = job;
  }

  readonly send = (input: HandInput): void => {
    const last = this.waiting.at(-1);
    const joined = last && join(last, input);
    if (joined) this.waiting.pop();
    this.waiting.push(joined ?? input);
    if (!last) this.sending = this.sending.then(() => this.flush()).catch(toastError);
  };

  /** Resolves once all that was given has arrived. */
  sent(): Promise<void> {
    return this.sending;
  }

  private async flush(): Promise<void> {
    const inputs = this.waiting;
    this.waiting = [];
    const { problem } = await this.source.call('drive', { job: this.job, inputs });
    // A pointer may well be moving as the recording ends.
    if (problem !== undefined && !inputs.every(isMove))
      toast({ text: `An input was not sent: ${problem}.`, tone: 'bad' });
  }
}

const hands = new Map<string, Hand>();

/** One for each job, so that its inputs keep their order whichever part of the page sends them. */
export function handOf(source: DataSource, job: string): Hand {
  const hand = hands.get(job) ?? new Hand(source, job);
  hands.set(job, hand);
  return hand;
}

function isMove(input: HandInput): boolean {
  return input.kind === 'pointer' && input.phase === 'move';
}

function join(last: HandInput, next: HandInput): HandInput | undefined {
  if (isMove(last) && isMove(next)) return next;
  if (last.kind !== 'wheel' || next.kind !== 'wheel') return undefined;
  return { ...next, dx: last.dx + next.dx, dy: last.dy + next.dy };
}
