import type { Campaign } from '../../core/campaign.ts';
import { rateText } from '../../core/rates.ts';
import type { Mode } from '../../core/run.ts';

export const MODES: Record<Mode, string> = {
  actions: 'Only the recorded inputs ran again. A failure that comes back lies in the app, or in these inputs.',
  cassette:
    "The agent's own code ran again on the recorded model replies. A failure that comes back lies in its tool layer, given these replies.",
  live: 'The agent ran with its model. The rate is that of the whole system.',
};

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatDate(iso: string): string {
  return TIME.format(new Date(iso));
}

/** A time in a run, such as `1:02.35`. */
export function formatClock(ms: number): string {
  const hundredths = Math.round(Math.max(0, ms) / 10);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, '0')}`;
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

type Counted = Pick<Campaign, 'source' | 'reproduced' | 'passed' | 'valid'>;

/** What a campaign's interval is of. */
export function rateOf({ source, reproduced, passed }: Counted): { count: number; verb: string } {
  return source === null ? { count: passed, verb: 'passed' } : { count: reproduced, verb: 'reproduced' };
}

/** Runs cannot show that a thing never happens, so none comes with its bound. */
export function describeRate(campaign: Counted): string {
  const { count, verb } = rateOf(campaign);
  const of = campaign.valid;
  return `${count} of ${of} ${verb}${count === 0 && of > 0 ? ` (${rateText({ count, of })})` : ''}`;
}
