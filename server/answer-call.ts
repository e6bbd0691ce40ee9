import type { IncomingMessage } from 'node:http';
import { InputError } from '../core/errors.ts';
import type { CallHandler } from './area.ts';

const MEGABYTE = 2 ** 20;

/** A request that HTTP has a status of its own for. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function answerCall(handler: CallHandler<unknown, unknown>, request: IncomingMessage): Promise<unknown> {
  // No form can send this type, and another origin's script must ask first.
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? ''))
    throw new Refusal(415, 'A call takes JSON. Send it as application/json.');
  const { data, error } = handler.input.safeParse(parse(await readBody(request, handler.maxBytes ?? MEGABYTE)));
  if (error) {
    const problems = error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
    throw new InputError(problems.slice(0, 5).join('; '));
  }
  return (await handler.run(data)) ?? null;
}

/** Reads to the end even past the limit: a browser that is cut off while sending never sees the answer. */
async function readBody(request: IncomingMessage, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  if (size > limit) throw new Refusal(413, `This is too large: the limit is ${Math.round(limit / MEGABYTE)} MB.`);
  return Buffer.concat(chunks).toString();
}

function parse(body: string): unknown {
  try {
    return body === '' ? undefined : JSON.parse(body);
  } catch {
    throw new Refusal(400, 'The body of this call is not JSON.');
  }
}
