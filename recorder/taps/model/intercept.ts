import type { ServerResponse } from 'node:http';
import type { Answer, ModelCall } from './answer.ts';
import type { CallLog } from './call-log.ts';
import { serve } from './serve.ts';

/** Holds a call back until it resolves. If it gives an answer, neither the model nor a cassette hears of the call. */
export type Interceptor = (call: ModelCall, hungUp: AbortSignal) => Promise<Answer | undefined>;

/** Whether the call is over: it was answered, or the agent did not wait. */
export async function intercepted(intercept: Interceptor, response: ServerResponse, log: CallLog): Promise<boolean> {
  const hungUp = new AbortController();
  const onClose = (): void => {
    hungUp.abort();
    log.response({ source: 'lab', status: 0, headers: {}, body: Buffer.alloc(0), cutOffBy: 'agent' });
  };
  response.once('close', onClose);
  const answer = await intercept(log.request(), hungUp.signal);
  response.off('close', onClose);
  if (hungUp.signal.aborted) return true;
  if (answer) serve(answer, response, log);
  return answer !== undefined;
}
