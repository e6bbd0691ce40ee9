import { NO_COMMA, numberOrText } from '../literals.ts';
import { nameArguments } from '../positional.ts';
import { isSignOff, verbOf } from '../verbs.ts';
import type { CommandForm, Written } from './form.ts';

const COMMAND = /^([a-z_]{2,30}(?: (?:press|click|tap))?)(?: ?(?=\[)|; ?)([^]*)$/i;

/** WebArena's `type [3] [hello] [0]` and `stop [answer]`; WebVoyager's `Type [3]; hello` and `ANSWER; text`. */
export const brackets: CommandForm = ({ text, marked }) => {
  const whole = commandIn(text, marked);
  // An answer may run over several lines.
  if (whole && isSignOff(verbOf(whole.name))) return [whole];
  const lines = text.split('\n').map((line) => commandIn(line.trim(), marked));
  return marked || lines[0] || lines.at(-1) ? lines.filter((call) => call !== undefined) : [];
};

function commandIn(line: string, marked: boolean): Written | undefined {
  const [, name = '', rest = ''] = COMMAND.exec(line) ?? [];
  const verb = verbOf(name);
  if (!name || (verb === 'unknown' && !marked)) return undefined;
  if (isSignOff(verb)) {
    const isCommand = marked || /^\[[^]*\]$/.test(rest) || name === name.toUpperCase();
    return isCommand ? { name, args: { text: unbracketed(rest) }, form: 'brackets' } : undefined;
  }
  const [, listed, tail = ''] = /^\[(.*?)\](?:(?: ?[;,:] ?| (?=["']))(.*)|\.?$)/.exec(rest) ?? [];
  // In a marked passage, whatever follows is a label or what to type.
  const [, loose, words = ''] = marked && listed === undefined ? (/^\[([^\]]*)\] ?(.*)/.exec(rest) ?? []) : [];
  const inner = listed ?? loose;
  if (inner === undefined || (!marked && /^\W*$/.test(inner))) return undefined;
  const parts = inner.split(/\] ?\[/);
  const last = unbracketed((tail || words).trim());
  const takesMore = verb !== 'click' && verb !== 'hover';
  if (last && !takesMore && !marked) return undefined;
  const pair = takesMore ? undefined : /^(\d+)(,? |,)(\d+)$/.exec(inner);
  const values = pair
    ? [pair[1] ?? '', pair[3] ?? '']
    : takesMore
      ? [...parts, ...(last ? [last] : [])]
      : parts.slice(0, 1);
  const positional = values.map((value) => numberOrText(value.replace(/^(direction|press_enter_after)=/, '')));
  const args = nameArguments(name, { positional, named: {} });
  return { name, args, form: 'brackets', ...(pair?.[2] === ' ' && { broken: NO_COMMA }) };
}

function unbracketed(text: string): string {
  return /^(\[[^]*\]|"[^]*"|'[^]*')$/.test(text) ? text.slice(1, -1) : text;
}
