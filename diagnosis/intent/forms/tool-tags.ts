import { parseJson } from '../../../core/json.ts';
import { findJson } from '../json.ts';
import { numberOrText } from '../literals.ts';
import { code } from './code.ts';
import type { ReplyForm, Written } from './form.ts';
import { readLeniently, unpack } from './json.ts';

const FUNCTION = /<(?:function=|invoke name=")([\w.-]{1,80})"?>/;
const PARAMETER = /<parameter(?:=| name=")([\w.-]{1,80})"?>/;

/** The tags in which open models call tools: `<tool_call>` round JSON, or `<function=name>` round its parameters. */
export const toolTags: ReplyForm = (text) => {
  const calls = FUNCTION.test(text)
    ? elements(text, FUNCTION, /<\/(function|invoke)>/).flatMap(fromParameters)
    : elements(text, /<(tool_call|function_call)>/, /<\/(tool|function)_call>/).flatMap(([, body]) => fromBody(body));
  // A tool such as `computer_use` says what to do in its arguments.
  return calls.flatMap((call) => {
    const inner = typeof call.args.action === 'string' ? unpack(call.args) : [];
    return (inner.length > 0 ? inner : [call]).map((each) => ({ ...call, ...each, form: 'tool tags' }));
  });
};

function fromBody(body: string): Written[] {
  const parsed = body.startsWith('{') || body.startsWith('[') ? findJson(body) : undefined;
  if (parsed !== undefined) return unpack(parsed);
  const { value, broken } = readLeniently(body);
  return broken ? unpack(value).map((call) => ({ ...call, broken })) : code({ text: body, marked: true });
}

function fromParameters([name, body]: [string, string]): Written {
  const parameters = elements(body, PARAMETER, /<\/parameter>/).map(([key, value]): [string, unknown] => [
    key,
    /^([[{]|true$|false$)/.test(value) ? (parseJson(value) ?? value) : numberOrText(value),
  ]);
  const [json] = parameters.length > 0 ? [] : unpack({ name, arguments: body });
  return json ?? { name, args: Object.fromEntries(parameters) };
}

/** What each opening tag captures, and the text up to its end tag, if it has one. */
function elements(text: string, open: RegExp, close: RegExp): [string, string][] {
  return text.split(open).flatMap((captured, at, parts): [string, string][] => {
    const body = parts[at + 1] ?? '';
    return at % 2 === 1 ? [[captured, body.slice(0, close.exec(body)?.index).trim()]] : [];
  });
}
