import { ofType } from '../../core/events.ts';
import { textOf, type Prompt } from '../../core/model.ts';
import type { AlignedStep, Alignment } from '../align/align.ts';
import { picturesIn } from '../align/observation.ts';
import { quoted } from '../wording.ts';
import type { Detector, Slip } from './detector.ts';

/** A payload that the model, or the client between it and a tool, would not take. */
export const contextBudget: Detector = {
  pattern: 'context-budget-overflow',
  detect(run) {
    const lastAnswered = run.steps.findLast(({ response }) => response?.reply && !response.error)?.number ?? 0;
    return run.steps.flatMap((step, at) => {
      const again = run.steps[at - 1]?.response?.error !== undefined;
      return byProvider(step, run, step.number < lastAnswered, again) ?? byClient(step, run) ?? [];
    });
  },
};

const PAYLOAD =
  '(context|prompt|input|request|payload|messages?|conversation|image|screenshot|result|response|content|output|body|tokens?)';
const TOO_LARGE = new RegExp(
  [
    'context[ _-]?(length|window|size|limit|budget|overflow)',
    `${PAYLOAD}[^.\\n]{0,60}?\\b(too[ _](long|large|big)|(exceed(s|ed)?|over|above|larger than|longer than) (the |its |a )?[^.\\n]{0,30}?(max|limit|allowed|budget|\\d))`,
    `${PAYLOAD}[ _]too[ _](long|large|big)`,
    'too many (input )?(tokens|images)|token limit|maxBuffer|max payload size|reduce the length',
    'max_(new_)?tokens.{0,40}must be <=',
  ].join('|'),
  'i',
);
/** A limit on how often, not on how much. */
const RATE = /rate.?limit|quota|try again in|credit|billing/i;
const CHARACTERS_A_TOKEN = 4;

function isSizeError(text: string): boolean {
  const head = text.slice(0, 600);
  return TOO_LARGE.test(head) && (!RATE.test(head) || /too large/i.test(head));
}

/** `recovered`: a later call was answered. `again`: the call before this one failed too. */
function byProvider(step: AlignedStep, run: Alignment, recovered: boolean, again: boolean): Slip | undefined {
  const { request, response, shown } = step;
  if (!request || !response) return undefined;
  const { error = '', status, reply } = response;
  const refused = status === 413 || isSizeError(error);
  // A model that stops for length well short of its allowance has run out of window.
  const allowance = shown?.maxOutputTokens ?? 0;
  const written = reply?.usage?.output ?? Infinity;
  const squeezed =
    reply?.stop === 'length' && written > 0 && written < allowance / 2 && (reply.usage?.input ?? 0) > allowance;
  if (!refused && !(squeezed && step.actions.length === 0)) return undefined;

  // A retry is merged into the first refusal, so its prompt need not be read.
  const prompt = again ? undefined : run.recording.prompt(request);
  const reserved = allowance > 0 ? `, with ${allowance.toLocaleString('en')} tokens reserved for the reply` : '';
  const what = refused
    ? `The provider refused the prompt (${quoted(error || `HTTP ${status}`, 160)})`
    : "The prompt left no room in the model's window for a whole reply";
  const ending = recovered ? 'a later call got through' : 'no later call got through';
  return {
    step: step.number,
    message: `${what}; it was ${sizeOf(request.bytes)}${reserved}${prompt ? `, and its largest part was ${largestPart(prompt, request.bytes)}` : ''}; ${ending}.`,
    evidence: [request.id, response.id],
    confidence: refused ? 0.95 : 0.7,
    target: 'prompt',
    // An agent that only moves on to a judge or a summary has not recovered.
    handled:
      recovered &&
      (run.succeeded || run.actions.some(({ start }) => start > step.end) || run.claim?.kind === 'success'),
  };
}

function byClient(step: AlignedStep, run: Alignment): Slip | undefined {
  const told = step.attempts.find(
    ({ told }) => told && isSizeError(told.text.split('\n', 3).join('\n')) && (told.isError || told.text.length < 400),
  );
  const last = step.number === run.steps.length && !run.succeeded && step.response?.error === undefined;
  const printed = last
    ? ofType(step.events, 'agent.output').flatMap(({ id, text }) =>
        text
          .split('\n')
          .slice(-40)
          .filter(isSizeError)
          .map((line) => ({ event: id, text: line })),
      )[0]
    : undefined;
  // An agent prints the provider's refusal too.
  const complaint = told?.told ?? (printed && !run.steps.some(({ response }) => response?.error) ? printed : undefined);
  if (!complaint) return undefined;
  const what = told
    ? `The result of '${told.name}' was too large to be passed on`
    : 'The agent stopped at a payload that was too large';
  return {
    step: step.number,
    message: `${what} (${quoted(complaint.text, 160)}).`,
    evidence: [...(told ? [told.event] : []), complaint.event],
    confidence: 0.8,
    guard: 'Scale down or page a tool result to what the client accepts.',
    target: told?.name ?? 'payload',
    // Being told does not give the model what it asked to see.
    handled: run.succeeded,
  };
}

function largestPart({ messages, tools }: Prompt, bytes: number): string {
  const sizes = messages.map(({ parts }) => textOf(parts).length);
  const text = sizes.reduce((sum, size) => sum + size, 0);
  const most = sizes.reduce((largest, size) => Math.max(largest, size), 0);
  const at = sizes.indexOf(most);
  const definitions = JSON.stringify(tools).length;
  const images = picturesIn(messages).length;
  const tokens = (characters: number): string =>
    `about ${Math.round(characters / CHARACTERS_A_TOKEN).toLocaleString('en')} tokens`;
  const pictures = bytes - text - definitions;
  if (images > 0 && pictures > Math.max(text, definitions))
    return `${images === 1 ? 'a picture' : `${images} pictures`} (${sizeOf(pictures)})`;
  if (definitions > text) return `the tools' definitions (${tokens(definitions)})`;
  if (most < text / 2) return `the history of ${messages.length} messages (${tokens(text)})`;
  const { role, parts = [] } = messages[at] ?? {};
  return `${role === 'tool' ? 'a tool result' : `a ${role} message`} that begins ${quoted(textOf(parts), 40)} (${tokens(most)})`;
}

function sizeOf(bytes: number): string {
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${Math.max(1, Math.round(bytes / 1000))} kB`;
}
