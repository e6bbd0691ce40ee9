import type { Protocol } from 'devtools-protocol';
import type { CdpPipe } from '../../../taps/cdp/cdp-pipe.ts';

/** A request on its way out of the browser. Each hop of a redirect is one. */
export interface HeldRequest {
  method: string;
  url: string;
  kind: Protocol.Network.ResourceType;
  /** By lower-case name. */
  headers: Record<string, string>;
  body: Buffer | undefined;
  /** Its id in the Network domain. */
  networkId: string | undefined;
}

export interface Ruling {
  /** `Infinity`: for as long as the browser waits. */
  delayMs?: number;
  fail?: Protocol.Network.ErrorReason;
  respond?: { status: number; statusText?: string; headers: [name: string, value: string][]; body: Buffer };
}

/** Rules are asked in order. Their delays add up, and the first to fail or answer a request has the last word. */
export type RequestRule = (request: HeldRequest) => Ruling | undefined;

/**
 * Puts rules between a browser and the network: for every tab, frame, worker and context, and behind any routes that an
 * agent sets on its pages. It must precede the first page. With no rules, nothing is held.
 */
export async function interceptRequests({ root }: CdpPipe, rules: readonly RequestRule[]): Promise<void> {
  if (rules.length === 0) return;
  root.on('Fetch.requestPaused', ({ requestId, request, resourceType: kind, networkId }) => {
    const { method, url } = request;
    const held = { method, url, kind, headers: lowerCased(request.headers), body: bodyOf(request), networkId };
    const { delayMs = 0, fail, respond } = rule(held, rules);
    const release = (): void => {
      if (fail) return root.post('Fetch.failRequest', { requestId, errorReason: fail });
      if (!respond) return root.post('Fetch.continueRequest', { requestId });
      root
        .send('Fetch.fulfillRequest', {
          requestId,
          responseCode: respond.status,
          // The browser refuses a status that it has no phrase for.
          responsePhrase: respond.statusText || ' ',
          responseHeaders: respond.headers.map(([name, value]) => ({ name, value })),
          body: respond.body.toString('base64'),
        })
        .catch(() => root.post('Fetch.failRequest', { requestId, errorReason: 'Failed' }));
    };
    if (delayMs <= 0) release();
    else if (delayMs < 2 ** 31) setTimeout(release, delayMs).unref();
  });
  await root.send('Fetch.enable', { patterns: [{ urlPattern: 'http://*' }, { urlPattern: 'https://*' }] });
}

function rule(request: HeldRequest, rules: readonly RequestRule[]): Ruling {
  let delayMs = 0;
  for (const each of rules) {
    const ruling = each(request);
    delayMs += ruling?.delayMs ?? 0;
    if (ruling?.fail ?? ruling?.respond) return { ...ruling, delayMs };
  }
  return { delayMs };
}

export function lowerCased(headers: Protocol.Network.Headers): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));
}

/** The browser leaves out the content of files and streams. */
export function bodyOf({ postDataEntries }: Pick<Protocol.Network.Request, 'postDataEntries'>): Buffer | undefined {
  return postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
}

/** The browser's own question before a request to another origin. DevTools does not always give it that kind. */
export function isPreflight(method: string, headers: Record<string, string> = {}): boolean {
  return method === 'OPTIONS' && 'access-control-request-method' in headers;
}
