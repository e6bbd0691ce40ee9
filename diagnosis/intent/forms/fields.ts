import { numberOrText } from '../literals.ts';
import { verbOf } from '../verbs.ts';
import type { ReplyForm } from './form.ts';

const FIELD = /^[ *-]{0,8}([a-z][\w ]{0,30})[ *]{0,3}:[ *]{0,3}(.*)$/gim;
const ARGUMENT =
  /^((element|target)([ _](id|index))?|index|id|ref|selector|text|value|content|key|direction|amount|url|x|y|coordinates?|success|answer)$/;

/** A field on each line, as in YAML: `Action: click` beside `Target: 7`. */
export const fields: ReplyForm = (text) => {
  const lines = [...text.matchAll(FIELD)].map(
    ([, name = '', value = '']) => [name.trim().toLowerCase(), value.trim()] as const,
  );
  const [action, another] = lines.filter(([name]) => name === 'action');
  if (!action || another || !/^\w+$/.test(action[1]) || verbOf(action[1]) === 'unknown') return [];
  const given = lines
    .filter(([name, value]) => ARGUMENT.test(name) && !/^(none|null|n\/a)?$/i.test(value))
    .map(([name, value]): [string, unknown] => [
      name,
      /^(["']).*\1$/.test(value) ? value.slice(1, -1) : numberOrText(value),
    ]);
  return given.length > 0 ? [{ name: action[1], args: Object.fromEntries(given), form: 'fields' }] : [];
};
