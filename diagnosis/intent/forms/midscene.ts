import { tagged } from '../passages.ts';
import type { ReplyForm } from './form.ts';
import { jsonArguments } from './json.ts';

const form = 'Midscene';

/** Midscene's planning tags: `<action-type>` with `<action-param-json>`, or `<complete>`, or `<error>`. */
export const midscene: ReplyForm = (text) => {
  const name = tagged(text, 'action-type')?.split(/[<\n]/, 1)[0]?.trim();
  if (name && name !== 'null') {
    // Its `Terminate` closes an app, not the task.
    const own = name === 'Terminate' ? 'close_app' : name;
    return [{ name: own, ...jsonArguments(tagged(text, 'action-param-json') ?? ''), form }];
  }
  const [, success, message = ''] = /<complete\s+success="(true|false)">([^]*)/.exec(text) ?? [];
  if (success) {
    const args = { success: success === 'true', text: message.split('</complete>', 1)[0] };
    return [{ name: 'complete', args, form }];
  }
  const error = text.startsWith('<') ? tagged(text, 'error') : undefined;
  return error ? [{ name: 'error', args: { text: error }, form, verb: 'give-up' }] : [];
};
