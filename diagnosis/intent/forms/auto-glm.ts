import { LiteralReader } from '../literals.ts';
import type { Verb } from '../verbs.ts';
import { readCall } from './code.ts';
import type { ReplyForm } from './form.ts';

/** `Interact` asks the user to choose; `Note` and `Call_API` only record and sum up the page. */
const OWN_VERBS = new Map<string, Verb>([
  ['Interact', 'hand-off'],
  ['Note', 'look'],
  ['Call_API', 'look'],
]);

/** Open-AutoGLM's `do(action="Tap", element=[x,y])` and `finish(message="…")`, which may run on from its reasoning. */
export const autoGlm: ReplyForm = (text) => {
  const start = [...text.matchAll(/(?<![\w.`])(do\(action|finish\(message)=/g)].at(-1)?.index;
  if (start === undefined) return [];
  const reader = new LiteralReader(text.slice(start).replace('</answer>', ''));
  const call = readCall(reader);
  if (!call || !reader.take(/[ \t]*($|\r?\n|`)/y)) return [];
  return [{ ...call, form: 'Open-AutoGLM', verb: OWN_VERBS.get(call.name), space: 'grid' }];
};
