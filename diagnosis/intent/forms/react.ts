import { LiteralReader, numberOrText } from '../literals.ts';
import { labelled } from '../passages.ts';
import { nameArguments } from '../positional.ts';
import type { ReplyForm, Written } from './form.ts';
import { jsonArguments } from './json.ts';

const ACTION = /^`?([\w.-]{1,60}(?: \w{1,30})?)`?\s+\**Action[ _]Input(?: \d+)?\**:\**([^]*)$/i;

/** ReAct's `Action: name` with `Action Input: …` under it, and its `Final Answer: …`. */
export const react: ReplyForm = (text) => {
  const sections = labelled(text);
  const calls = sections.flatMap((section): Written[] => {
    const [, name, input = ''] = ACTION.exec(section) ?? [];
    return name ? [{ name, ...inputOf(name, input.trim()), form: 'ReAct' }] : [];
  });
  const answer = sections.length > 0 ? undefined : /^Final Answer:([^]*)/m.exec(text)?.[1];
  return answer === undefined ? calls : [{ name: 'Final Answer', args: { text: answer.trim() }, form: 'ReAct' }];
};

function inputOf(name: string, input: string): Pick<Written, 'args' | 'broken'> {
  if (/^(```|\{)/.test(input)) return jsonArguments(input);
  // Bare words are one argument, commas and all.
  const isList = /^(["'[]|\w+=|\d+,)/.test(input);
  const given = isList
    ? new LiteralReader(input).items('')
    : { positional: /^(none|null)?$/i.test(input) ? [] : [numberOrText(input)], named: {} };
  return { args: nameArguments(name, given) };
}
