import { ofType, type RunEvent } from '../core/events.ts';

/** Statuses by which a provider, or a gateway before it, says that it is down. */
const DOWN = new Set([502, 503, 504, 529]);

/** Why the run says nothing of the agent, if its last call to a model found the provider down. */
export function providerOutage(events: readonly RunEvent[]): string | undefined {
  const calls = new Set(
    ofType(events, 'model.request').flatMap(({ id, dialect }) => (dialect === 'unknown' ? [] : id)),
  );
  const answers = ofType(events, 'model.response').filter(({ cutOffBy }) => cutOffBy !== 'agent');
  const last = answers.findLast(({ request }) => calls.size === 0 || calls.has(request));
  if (!last || last.source === 'cassette' || !(DOWN.has(last.status) || last.cutOffBy === 'upstream')) return undefined;
  const cause = last.error ?? (last.cutOffBy ? 'it hung up in the middle of a reply' : `it answered ${last.status}`);
  return `The model's provider was down: ${cause.replace(/\.$/, '')}. Check that it is up, and where model traffic goes.`;
}

export const NO_MODEL_TRAFFIC =
  'no request reached the model tap. If the agent uses a model, have it take its base URL from OPENAI_BASE_URL, ' +
  'ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or pass {model} in its arguments';
