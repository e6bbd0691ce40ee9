import type { Protocol } from 'devtools-protocol';
import { byTime, ofType, type RunEvent } from '../../core/events.ts';
import { stepsOf } from '../../core/steps.ts';
import type { BlobStore } from '../../recorder/store/blobs.ts';
import type { RunWriter } from '../../recorder/store/run-writer.ts';
import { isPreflight, type HeldRequest, type Ruling } from '../../recorder/surfaces/web/traffic/interception.ts';
import { StandIns } from '../../recorder/surfaces/web/traffic/stand-ins.ts';
import type { RecordedNetwork } from '../../recorder/surfaces/web/traffic/traffic.ts';
import { Exchanges, type Recorded } from './exchanges.ts';

const MOST_REPORTED = 100;
const MAX_URL = 300;
const ERRORS: Record<string, Protocol.Network.ErrorReason> = {
  'net::ERR_TIMED_OUT': 'TimedOut',
  'net::ERR_CONNECTION_TIMED_OUT': 'TimedOut',
  'net::ERR_CONNECTION_CLOSED': 'ConnectionClosed',
  'net::ERR_CONNECTION_RESET': 'ConnectionReset',
  'net::ERR_CONNECTION_REFUSED': 'ConnectionRefused',
  'net::ERR_NAME_NOT_RESOLVED': 'NameNotResolved',
  'net::ERR_INTERNET_DISCONNECTED': 'InternetDisconnected',
  'net::ERR_ADDRESS_UNREACHABLE': 'AddressUnreachable',
};

/** Answers a browser from a run's traffic, at its pace, and logs what that does not hold. */
export function playNetwork(
  source: readonly RunEvent[],
  blobs: Pick<BlobStore, 'get'>,
  writer: Pick<RunWriter, 'events' | 'emit' | 'fault'>,
): RecordedNetwork {
  const exchanges = new Exchanges(source, blobs);
  const reported = new Set<string>();
  const streamed = new Set<Recorded>();

  function report(kind: string, url: string, what: string): void {
    const key = `${kind} ${url.split('?')[0]}`;
    if (reported.has(key) || reported.size >= MOST_REPORTED) return;
    reported.add(key);
    const message = `${kind} ${new StandIns().request(url).slice(0, MAX_URL)} ${what}.`;
    const step = Math.max(1, stepsOf(writer.events).length);
    writer.emit({ type: 'replay.divergence', step, what: 'network', message });
  }

  function play(recorded: Recorded): Ruling {
    const { method, url, status, statusText, headers = [], error, omitted, durationMs: delayMs } = recorded;
    if (error !== undefined) return { delayMs, fail: ERRORS[error] ?? 'Failed' };
    if (status === undefined || streamed.has(recorded)) return { delayMs: Infinity, fail: 'TimedOut' };
    // A page connects again when its stream of events ends, and must not hear them twice.
    if (headers.some(([name, value]) => name === 'content-type' && value.startsWith('text/event-stream')))
      streamed.add(recorded);
    const body = recorded.body === undefined ? Buffer.alloc(0) : blobs.get(recorded.body);
    if (!body) {
      writer.fault(
        `The recorded network is damaged: the answer to ${method} ${url.slice(0, MAX_URL)} is missing or does not match its checksum. Restore the lab's blobs folder, or record the run again.`,
      );
      return { fail: 'Failed' };
    }
    if (omitted) report(method, url, `was answered without its body, which was not recorded: ${omitted}`);
    return { delayMs, respond: { status, statusText, headers, body } };
  }

  return {
    firstPage: byTime(ofType(source, 'network')).find(({ kind }) => kind === 'Document')?.url,
    answer(forms) {
      for (const form of forms) {
        // Allowed, so that the request itself is what is matched or reported. The browser may have remembered its own.
        if (isPreflight(form.method, form.headers)) {
          const recorded = exchanges.take(form);
          return recorded ? play(recorded) : allowing(form);
        }
        const recorded = exchanges.take(form);
        if (recorded) return play(recorded);
      }
      const [request] = forms;
      if (!request) return undefined;
      // The browser asks for icons when it sees fit, and no page hears of them.
      if (request.kind === 'Other' && request.headers.accept?.startsWith('image/')) return undefined;
      report(request.method, request.url, `${exchanges.whyNot(request)}, and was not sent`);
      exchanges.passOver(request);
      return undefined;
    },
    refused: (kind, url) => report(kind, url, 'was not opened: only HTTP requests are recorded'),
  };
}

function allowing({ headers }: HeldRequest): Ruling {
  const allowed: [string, string][] = [
    ['access-control-allow-origin', headers.origin ?? '*'],
    ['access-control-allow-methods', headers['access-control-request-method'] ?? ''],
    ['access-control-allow-headers', headers['access-control-request-headers'] ?? ''],
    ['access-control-allow-credentials', 'true'],
  ];
  return { respond: { status: 204, headers: allowed, body: Buffer.alloc(0) } };
}
