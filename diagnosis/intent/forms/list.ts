import { findJson } from '../json.ts';
import { passagesOf, withoutThinking } from '../passages.ts';
import { autoGlm } from './auto-glm.ts';
import { brackets } from './brackets.ts';
import { code } from './code.ts';
import { fields } from './fields.ts';
import type { CommandForm, ReplyForm, Written } from './form.ts';
import { readLeniently, unpack } from './json.ts';
import { midscene } from './midscene.ts';
import { plainLine } from './plain-line.ts';
import { react } from './react.ts';
import { toolTags } from './tool-tags.ts';
import { xml } from './xml.ts';

/** In both lists, the first form that finds a call is the reply's. */
const REPLY_FORMS: ReplyForm[] = [midscene, toolTags, react, autoGlm, jsonInProse, xml, fields, commands, brokenJson];
const COMMAND_FORMS: CommandForm[] = [code, brackets, plainLine];

/** The calls that a reply's text holds. */
export function readReply(reply: string): Written[] {
  // What JSON only quotes is no call, whatever it looks like.
  const whole = /^\s*(```(json)?\s*)?(\{|\[\s*\{)/.test(reply) ? findJson(reply) : undefined;
  const leading = unpack(whole, readCommands);
  if (leading.length > 0 || (whole !== undefined && /[}\]`]$/.test(reply.trimEnd()))) return leading;
  const text = withoutThinking(reply);
  return firstOf(REPLY_FORMS, text);
}

/** The calls in a string that stands where a call is due. */
export function readCommands(text: string, marked = false): Written[] {
  return firstOf(COMMAND_FORMS, { text: text.trim(), marked });
}

function jsonInProse(text: string): Written[] {
  return unpack(findJson(text), readCommands);
}

function commands(text: string): Written[] {
  return passagesOf(text).flatMap((passage) => firstOf(COMMAND_FORMS, passage));
}

function brokenJson(text: string): Written[] {
  const [passage] = passagesOf(text);
  const { value, broken } = readLeniently(passage?.text.slice(Math.max(0, passage.text.search(/^\[?\{/m))) ?? '');
  return unpack(value, readCommands).map((call) => ({ ...call, broken }));
}

function firstOf<T>(forms: ((input: T) => Written[])[], input: T): Written[] {
  for (const form of forms) {
    const calls = form(input);
    if (calls.length > 0) return calls;
  }
  return [];
}
