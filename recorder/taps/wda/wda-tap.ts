import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../../core/errors.ts';
import { closeServer, isOwnRequest, listenOnLoopback, LOOPBACK, newSecret } from '../../loopback.ts';
import type { Sink } from '../../sink.ts';
import { Observation } from '../observation.ts';
import { describeCall, readCall } from './calls.ts';
import type { WdaAnswer, WdaRequest } from './wda.ts';

export interface WdaTap {
  url: string;
  /** Whether any call has come. */
  readonly used: boolean;
  close(): Promise<void>;
}

/** These belong to one connection. The lab also asks for no compression, since it reads the answers. */
const UNFORWARDED = ['host', 'connection', 'keep-alive', 'transfer-encoding', 'expect', 'accept-encoding'];
const SHOWN_CHARACTERS = 2000;

/** Offers WebDriverAgent under a secret path, and records what each call asked and got back. */
export async function startWdaTap(sink: Sink, send: (request: WdaRequest) => Promise<WdaAnswer>): Promise<WdaTap> {
  const prefix = `/${newSecret()}`;
  let used = false;

  const relay = async (incoming: http.IncomingMessage, path: string, response: http.ServerResponse): Promise<void> => {
    const headers = Object.fromEntries(
      Object.entries(incoming.headers).filter(([name]) => !UNFORWARDED.includes(name)),
    );
    const request = { method: incoming.method ?? 'GET', path, headers, body: await buffer(incoming) };
    const call = readCall(request);
    const query = /\?.*/.exec(path)?.[0] ?? '';
    const observation = new Observation(
      sink,
      describeCall({ ...call, route: call.route + query }).slice(0, SHOWN_CHARACTERS),
    );
    try {
      const answer = await send(request);
      observation.add(contentOf(answer, call.route));
      observation.end(answer.error !== undefined);
      const kept = answer.rawHeaders.filter(
        (_, at, all) => !UNFORWARDED.includes(all[at - (at % 2)]?.toLowerCase() ?? ''),
      );
      response.writeHead(answer.status, kept).end(answer.body);
    } catch (error) {
      observation.add(Buffer.from(messageOf(error)));
      observation.end(true);
      throw error;
    }
  };

  const server = http.createServer((request, response) => {
    const refuse = (status: number, message: string): void => {
      const body = JSON.stringify({ value: { error: 'unknown error', message, traceback: '' }, sessionId: null });
      response.writeHead(status, { 'content-type': 'application/json' }).end(body);
    };
    if (!isOwnRequest(request) || !request.url?.startsWith(`${prefix}/`))
      return refuse(403, 'Use the whole of FAILLAB_WDA_URL, path included.');
    used = true;
    relay(request, request.url.slice(prefix.length), response).catch((error: unknown) => refuse(502, messageOf(error)));
  });
  return {
    url: `http://${LOOPBACK}:${await listenOnLoopback(server)}${prefix}`,
    get used() {
      return used;
    },
    close: () => closeServer(server),
  };
}

function contentOf({ value, body }: WdaAnswer, route: string): Buffer {
  if (value === undefined) return body;
  if (typeof value === 'string') return Buffer.from(value, /\/screenshot(\/|$)/.test(route) ? 'base64' : 'utf8');
  return Buffer.from(value === null ? '' : JSON.stringify(value));
}
