import { counted } from '../counted.ts';
import { percent } from '../statistics.ts';
import { codeName } from './codebook.ts';
import type { Entry, Verdict } from './entry.ts';
import type { Ledger } from './ledger.ts';
import type { Study } from './study.ts';

export function formatCoefficient(value: number | null): string {
  return value === null ? 'not defined' : value.toFixed(3).replace(/^-(?=0\.000)/, '');
}

export function formatShare(share: number | null): string {
  return share === null ? '–' : percent(share);
}

export function describeVerdict({ codebook }: Ledger, { primary, secondary, step }: Verdict): string {
  const also = secondary.length > 0 ? `, also ${secondary.map((id) => codeName(codebook, id)).join(', ')}` : '';
  return `${codeName(codebook, primary)}${step === null ? '' : ` at step ${step}`}${also}`;
}

/** What an entry did, to follow its author's name. */
export function describeEntry(ledger: Ledger, entry: Entry): string {
  const name = (id: string): string => codeName(ledger.codebook, id);
  switch (entry.type) {
    case 'label':
      return `labelled ${entry.item}: ${describeVerdict(ledger, entry)}`;
    case 'settle':
      return `settled ${entry.item}: ${describeVerdict(ledger, entry)}`;
    case 'skip':
      return `skipped ${entry.item}`;
    case 'undo': {
      const undone = ledger.entries.find(({ id }) => id === entry.undoes);
      return `took back ${undone && undone.type !== 'undo' ? `“${describeEntry(ledger, undone)}”` : 'an entry'}`;
    }
    case 'study': {
      const changes = [
        entry.items && `${counted(entry.items.length, 'run')} added`,
        entry.raters && counted(entry.raters, 'rater'),
        entry.blind !== undefined && (entry.blind ? 'blind' : 'not blind'),
        entry.closed !== undefined && (entry.closed ? 'closed' : 'open'),
      ];
      return `set study ${entry.study}: ${changes.filter(Boolean).join(', ')}`;
    }
    case 'define':
      return `defined ${entry.name}`;
    case 'merge':
      return `merged ${name(entry.code)} into ${name(entry.into)}`;
    case 'retire':
      return `retired ${name(entry.code)}`;
    case 'restore':
      return `restored ${name(entry.code)}`;
  }
}

export function describeStudy({ items, raters, blind, closed }: Study): string {
  const facts = [counted(items.length, 'run'), `${counted(raters, 'rater')} each`, blind ? 'blind' : 'not blind'];
  return (closed ? [...facts, 'closed'] : facts).join(', ');
}
