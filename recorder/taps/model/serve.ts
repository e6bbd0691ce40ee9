import type { ServerResponse } from 'node:http';
import type { Answer } from './answer.ts';
import type { CallLog } from './call-log.ts';

/** Sends an answer that is already whole, and ends it as it says that it ended. */
export function serve({ delayMs = 0, ...answer }: Answer, response: ServerResponse, log: CallLog): void {
  if (delayMs < 1) return send(answer, response, log);
  const hungUp = (): void => {
    clearTimeout(timer);
    log.response({ source: answer.source, status: 0, headers: {}, body: Buffer.alloc(0), cutOffBy: 'agent' });
  };
  const timer = setTimeout(() => send(answer, response.off('close', hungUp), log), delayMs);
  response.once('close', hungUp);
}

function send(answer: Answer, response: ServerResponse, log: CallLog): void {
  const { status, headers, body, cutOffBy } = answer;
  if (status > 0) {
    response.writeHead(status, cutOffBy ? headers : { ...headers, 'content-length': body.length });
    log.firstByte();
  }
  if (cutOffBy === 'agent') response.on('close', () => log.response(answer));
  else log.response(answer);

  if (!cutOffBy) {
    response.end(body);
    return;
  }
  // An agent that hung up is left to do so again: cutting the line for it would be a different failure.
  const cut = (): void => (cutOffBy === 'upstream' ? response.socket?.destroySoon() : undefined);
  if (status > 0) response.write(body, cut);
  else cut();
}
