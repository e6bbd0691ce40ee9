import { isUtf8 } from 'node:buffer';
import { setImmediate as breathe } from 'node:timers/promises';
import type { EventOf } from '../../../../core/events.ts';
import type { Sink } from '../../../sink.ts';
import { StandIns } from './stand-ins.ts';

/** A request and its answer as the browser saw them, credentials and all. */
export interface Exchange extends Omit<EventOf<'network'>, 'id' | 'type' | 'sent' | 'body'> {
  /** By lower-case name. They tell what the credentials are, and are not stored. */
  requestHeaders?: Record<string, string>;
  sent?: Buffer;
  body?: Buffer;
}

/** These describe a connection or a body that a replay does not have, or ask the browser to call someone. */
const DROPPED_HEADER =
  /^(:|(content-(encoding|length)|transfer-encoding|connection|keep-alive|alt-svc|nel|report-to|reporting-endpoints)$)/;

/** Writes all of a run's traffic at once, since a token is often known for one only by a later request. */
export async function storeExchanges(
  sink: Pick<Sink, 'emit' | 'put'>,
  exchanges: readonly Exchange[],
  standIns = new StandIns(),
): Promise<void> {
  for (const { url, requestHeaders = {}, headers = [], sent, body } of exchanges) {
    standIns.learnHeaders([...Object.entries(requestHeaders), ...headers]);
    standIns.learnFields(url);
    if (sent) standIns.learnFields(sent.toString('latin1'));
    if (body && /^\s*[[{]/.test(body.toString('latin1', 0, 64))) standIns.learnFields(body.toString('latin1'));
  }
  // Latin-1 keeps every other byte as it was.
  const put = (content: Buffer | undefined, hide: (text: string) => string): string | undefined =>
    content?.length ? sink.put(Buffer.from(hide(content.toString('latin1')), 'latin1')) : undefined;
  for (const exchange of exchanges) {
    const { t, window, method, kind, status, statusText, omitted, error, durationMs, headers, sent, body } = exchange;
    sink.emit({
      type: 'network',
      ...{ t, window, method, url: standIns.request(exchange.url), kind, status, statusText },
      headers: headers
        ?.filter(([name]) => !DROPPED_HEADER.test(name))
        .map(([name, value]) => [name, standIns.header(name, value)]),
      sent: put(sent, (text) => standIns.request(text)),
      body: put(body, (text) => (kind === 'Image' && body && !isUtf8(body) ? text : standIns.text(text))),
      ...{ omitted, error, durationMs },
    });
    // Other runs of a campaign share this process.
    await breathe();
  }
}
