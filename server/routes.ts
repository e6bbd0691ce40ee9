import fs from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import send from 'send';
import { InputError, messageOf } from '../core/errors.ts';
import { inPackage } from '../recorder/package-root.ts';
import type { Catalog } from '../replay/catalog.ts';
import { answerCall, Refusal } from './answer-call.ts';
import type { Api, ApiError, StreamName } from './api.ts';
import type { CallHandler } from './area.ts';
import type { ChangeFeed } from './changes.ts';
import { APP_POLICY, STAGE_POLICY } from './policies.ts';
import { NotFound, queriesOf } from './queries.ts';
import { wholeLength } from './whole-fragments.ts';

/** `route` is the path after the secret. */
export type Handler = (route: string, request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

export function routesOf(
  catalog: Catalog,
  feed: ChangeFeed,
  calls: Record<string, CallHandler<unknown, unknown>>,
): Handler {
  const api = queriesOf(catalog);
  const endpoints: Record<keyof Api | StreamName, Handler> = {
    lab: (_id, _request, response) => sendJson(response, 200, api.lab()),
    library: (_id, _request, response) => sendJson(response, 200, api.library()),
    run: (id, _request, response) => sendJson(response, 200, api.run(id)),
    campaign: (id, _request, response) => sendJson(response, 200, api.campaign(id)),
    changes: (_id, request, response) => feed.add(request, response),
    blob: (id, _request, response) => {
      const content = catalog.lab.blobs.get(id);
      if (!content) throw new NotFound(`Blob ${id.slice(0, 12)} is missing from the lab, or damaged.`);
      response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'content-disposition': 'attachment',
        'content-length': content.length,
      });
      response.end(content);
    },
    video: (id, request, response) => {
      const file = catalog.lab.video(id);
      if (!file) throw new NotFound(`Run ${id} has no video.`);
      send(request, path.basename(file), { root: path.dirname(file), end: wholeLength(file) - 1 }).pipe(response);
    },
  };

  return async (route, request, response) => {
    try {
      const [first, name = '', ...id] = route.split('/');
      const call = route === `api/${name}` && Object.hasOwn(calls, name) ? calls[name] : undefined;
      const reads = first !== 'api' || Object.hasOwn(endpoints, name);
      if (!call && !reads) throw new NotFound(`The API has no "${name}".`);
      if (call && request.method === 'POST') return sendJson(response, 200, await answerCall(call, request));
      if (!reads || (request.method !== 'GET' && request.method !== 'HEAD')) {
        const allowed = reads ? 'GET, HEAD' : 'POST';
        response.setHeader('allow', allowed);
        throw new Refusal(405, `This address takes only ${allowed}.`);
      }
      if (first !== 'api') return sendRenderer(route, request, response);
      await endpoints[name as keyof typeof endpoints](id.join('/'), request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendError(response, statusOf(error), messageOf(error));
    }
  };
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  return error instanceof NotFound ? 404 : error instanceof InputError ? 422 : 500;
}

export function sendError(response: ServerResponse, status: number, error: string): void {
  sendJson(response, status, { error } satisfies ApiError);
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const json = JSON.stringify(body);
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(json);
}

function sendRenderer(route: string, request: IncomingMessage, response: ServerResponse): void {
  const root = inPackage('dist', 'renderer');
  if (!fs.existsSync(root)) throw new NotFound('The app is not built. Run `npm run build`.');
  send(request, `/${route}`, { root })
    .on('headers', (_response: ServerResponse, file: string) => {
      response.setHeader('content-security-policy', path.basename(file) === 'stage.html' ? STAGE_POLICY : APP_POLICY);
    })
    .on('directory', () => sendError(response, 404, 'There is no such page.'))
    .pipe(response);
}
