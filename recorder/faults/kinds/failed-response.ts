import { STATUS_CODES } from 'node:http';
import type { RequestInjector } from '../injector.ts';

/** The server never hears of the request. */
export const failedResponse: RequestInjector = {
  rule({ headers: { origin } }, status) {
    if (status === 'drop') return { fail: 'ConnectionReset' };
    const statusText = STATUS_CODES[status] ?? 'Error';
    const headers: [string, string][] = [['content-type', 'text/plain']];
    // Or a page on another origin would see no status, only a network error.
    if (origin) headers.push(['access-control-allow-origin', origin], ['access-control-allow-credentials', 'true']);
    return { respond: { status: Number(status), statusText, headers, body: Buffer.from(statusText) } };
  },
};
