import { formatDuration } from '../core/duration.ts';
import { ofType, type RunEvent } from '../core/events.ts';

/** Statuses by which a provider, or a gateway before it, says that it is down. */
const DOWN = new Set([502, 503, 504, 529]);
/** Short of this, a provider may only be slower than the timeout allows. */
const SILENCE_MS = 60_000;

/** Why the run says nothing of the agent, if its last call to a model found the provider down. */
export function providerOutage(events: readonly RunEvent[]): string | undefined {
  const silence = silenceOf(events);
  if (silence >= SILENCE_MS)
    return `The model's provider sent nothing in ${formatDuration(silence)}. Check that it is up.`;
  const calls = new Set(
    ofType(events, 'model.request').flatMap(({ id, dialect }) => (dialect === 'unknown' ? [] : id)),
  );
  const answers = ofType(events, 'model.response').filter(({ cutOffBy }) => cutOffBy !== 'agent');
  const last = answers.findLast(({ request }) => calls.size === 0 || calls.has(request));
  if (!last || last.source === 'cassette' || !(DOWN.has(last.status) || last.cutOffBy === 'upstream')) return undefined;
  const cause = last.error ?? (last.cutOffBy ? 'it hung up in the middle of a reply' : `it answered ${last.status}`);
  return `The model's provider was down: ${cause.replace(/\.$/, '')}. Check that it is up, and where model traffic goes.`;
}

/** How long a provider that never sent a byte was waited for; 0 if it sent any. */
function silenceOf(events: readonly RunEvent[]): number {
  const responses = ofType(events, 'model.response').filter(({ source }) => source === 'upstream');
  const [asked, last] = [ofType(events, 'model.request')[0], responses.at(-1)];
  return asked && last && responses.every(({ status }) => status === 0) ? last.t - asked.t : 0;
}

export const NO_MODEL_TRAFFIC =
  'no request reached the model tap. If the agent uses a model, have it take its base URL from OPENAI_BASE_URL, ' +
  'ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or pass {model} in its arguments';
