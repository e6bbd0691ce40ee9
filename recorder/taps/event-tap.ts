import http from 'node:http';
import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors.ts';
import { closeServer, isOwnRequest, listenOnLoopback, LOOPBACK, newSecret } from '../loopback.ts';
import type { Sink } from '../sink.ts';

const MAX_BODY_BYTES = 8 << 20;

const postedSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('tool.call'), name: z.string(), arguments: z.unknown().optional() }),
  z.strictObject({
    type: z.literal('tool.result'),
    /** The id that the call was answered with. Without it, the latest call. */
    call: z.number().optional(),
    text: z.string().default(''),
    isError: z.boolean().default(false),
  }),
  z.strictObject({ type: z.literal('claim'), success: z.boolean(), text: z.string().optional() }),
  z.strictObject({ type: z.literal('note'), text: z.string() }),
]);
type Posted = z.infer<typeof postedSchema>;

/** Takes events that no other tap can see, as JSON posted by the agent itself. */
export async function startEventTap(sink: Sink): Promise<{ url: string; close(): Promise<void> }> {
  const prefix = `/${newSecret()}`;
  const calls: number[] = [];

  const record = (posted: Posted): number => {
    switch (posted.type) {
      case 'tool.call': {
        const written =
          typeof posted.arguments === 'string' ? posted.arguments : JSON.stringify(posted.arguments ?? {});
        const id = sink.emit({ type: 'tool.call', call: { name: posted.name, arguments: written } });
        calls.push(id);
        return id;
      }
      case 'tool.result': {
        const { call = calls.at(-1), text, isError } = posted;
        if (call === undefined || !calls.includes(call))
          throw new InputError('This result is of no call. Post its tool.call first.');
        return sink.emit({ type: 'tool.result', call, isError, content: [{ type: 'text', text }] });
      }
      case 'claim':
        return sink.emit({ ...posted, type: 'agent.claim' });
      case 'note':
        return sink.emit({ ...posted, type: 'agent.note' });
    }
  };

  const server = http.createServer((request, response) => {
    const answer = (status: number, body: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (!isOwnRequest(request) || !request.url?.startsWith(prefix))
      return answer(403, { error: 'Use the whole of FAILLAB_URL.' });
    if (request.method !== 'POST') return answer(405, { error: 'POST one event as JSON.' });
    readEvent(request)
      .then((posted) => answer(200, { id: record(posted) }))
      .catch((error: unknown) => answer(400, { error: messageOf(error) }));
  });
  return { url: `http://${LOOPBACK}:${await listenOnLoopback(server)}${prefix}`, close: () => closeServer(server) };
}

async function readEvent(request: http.IncomingMessage): Promise<Posted> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_BODY_BYTES) throw new InputError(`An event may be ${MAX_BODY_BYTES >> 20} MB at most.`);
  const { data, error } = postedSchema.safeParse(JSON.parse(Buffer.concat(chunks).toString()));
  if (error) throw new InputError(z.prettifyError(error));
  return data;
}
