import { isRef } from '../aim.ts';
import { numberOrText } from '../literals.ts';
import { DIRECTION, nameArguments } from '../positional.ts';
import { isSignOff, verbOf, type Verb } from '../verbs.ts';
import type { CommandForm, Written } from './form.ts';

const LINE = /^((?:(?:double|right|long|go|give)[ -])?[a-z_]{2,30})(?:(?:: ?| )(.*))?$/i;
const TOKEN = /"([^"]*)"|'([^']*)'|([^\s,()[\]]+)/g;
const FILLER = /^(on|at|in|into|to|by|with|the|element|button|link|id|index)$/i;
const SELECTOR = /^[a-z]*#[a-z]|^\.[a-z]/i;
const KEY = /^((ctrl|control|alt|shift|meta|cmd)\+\S+|enter|return|tab|esc(ape)?|back(space)?|home|delete|space)$/i;

/** `CLICK 7`, `type 3 "hello"`, `scroll down`, `FINISH`: a verb, and nothing after it that reads as a sentence. */
export const plainLine: CommandForm = ({ text, marked }) => {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const calls = lines.map((line, at) => commandIn(tidied(line), marked && at === 0));
  if (marked) return calls[0] ? calls.filter((call) => call !== undefined) : [];
  // With nothing to mark them, commands are the whole reply, or its last line in capitals.
  const last = calls.at(-1);
  if (calls.every((call) => call !== undefined)) return calls;
  return last && isCapitals(last.name) && !isSignOff(verbOf(last.name)) ? [last] : [];
};

/** `PUT {3} :: hello` is `PUT 3 hello`. */
function tidied(line: string): string {
  return line
    .trim()
    .replace(/^(\w+) [{<](\d+)[}>]/, '$1 $2')
    .replace(/^(\w+(?: \S+)?) (?:::|=>|->|\|) /, '$1 ');
}

function commandIn(line: string, marked: boolean): Written | undefined {
  const [, name = '', rest = ''] = LINE.exec(line) ?? [];
  const verb = verbOf(name);
  if (!name || (verb === 'unknown' && !(marked && isOperand(rest.split(' ')[0] ?? '')))) return undefined;
  const formal = marked || isCapitals(name);
  if (isSignOff(verb)) {
    // "Done" and "Success: it was sent" are closing words, and "Stop the timer" is a plan.
    const isCommand = rest === '' ? formal : marked && (isCapitals(name) || /^\w+(:| ["'])|^[a-z_]+ [A-Z]/.test(line));
    return isCommand ? { name, args: rest ? { text: unquoted(rest) } : {}, form: 'plain line' } : undefined;
  }
  if (verb === 'type' && !formal && /^\d+$/.test(rest))
    return { name, args: { index: Number(rest) }, form: 'plain line', broken: 'it gives no text to type' };
  const enters = verb === 'type' || (verb === 'unknown' && /^\S+ \S/.test(rest) && SELECTOR.test(rest));
  const positional = enters ? typed(rest, formal, isCapitals(name)) : operands(rest, verb, formal);
  if (!positional || (positional.length === 0 && !formal && !name.includes('_'))) return undefined;
  return { name, args: nameArguments(name, { positional, named: {} }), form: 'plain line' };
}

function typed(rest: string, formal: boolean, capitals: boolean): unknown[] | undefined {
  const [, quoted, into] = /^("[^"]*"|'[^']*')(?: (?:in|into) (?:element )?(\S+))?$/.exec(rest) ?? [];
  if (quoted) return into === undefined ? [unquoted(quoted)] : [numberOrText(into), unquoted(quoted)];
  const [, index, first] = /^(\d+) "([^"]*)" [^"]+$/.exec(rest) ?? [];
  if (index) return [Number(index), first];
  const [, ref = '', text = ''] = /^([^\s,;:]+)[,;:]? (.+)$/.exec(rest) ?? [];
  if ((isRef(ref) || (formal && SELECTOR.test(ref))) && (formal || text !== unquoted(text) || /^\w+$/.test(text)))
    return [numberOrText(ref), unquoted(text)];
  return rest && (capitals || (formal && !rest.includes(' '))) ? [rest] : undefined;
}

function operands(rest: string, verb: Verb, formal: boolean): unknown[] | undefined {
  const values: unknown[] = [];
  for (const [, double, single, word = ''] of rest.replace(/\.$|<\/?point>/g, '').matchAll(TOKEN)) {
    const quoted = double ?? single;
    const plain =
      isRef(word) ||
      (formal && SELECTOR.test(word)) ||
      /^-?[\d.]+$|^https?:\/\//.test(word) ||
      DIRECTION.test(word) ||
      (verb === 'key' && KEY.test(word));
    if (quoted !== undefined) values.push(quoted);
    else if (plain || (formal && word === rest)) values.push(numberOrText(word));
    else if (!FILLER.test(word)) return undefined;
  }
  return values;
}

function isOperand(word: string): boolean {
  return isRef(word) || SELECTOR.test(word) || word.startsWith('"');
}

function isCapitals(name: string): boolean {
  return name === name.toUpperCase();
}

function unquoted(text: string): string {
  return /^(".*"|'.*')$/.test(text) ? text.slice(1, -1) : text;
}
