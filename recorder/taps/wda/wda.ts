import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { codeOf, LabFault, messageOf } from '../../../core/errors.ts';
import { isFields, parseJson } from '../../../core/json.ts';
import { fields, string } from '../model/dialects/json.ts';
import { withoutCredentials } from '../model/routes.ts';

export interface WdaRequest {
  method: string;
  /** With its query. */
  path: string;
  headers?: http.OutgoingHttpHeaders;
  body?: Buffer;
}

export interface WdaAnswer {
  status: number;
  rawHeaders: string[];
  body: Buffer;
  value: unknown;
  /** WebDriver's name for what went wrong, such as `no such element`. */
  error?: string;
}

/** A large app's `/source` can take most of a minute. */
const PATIENCE_MS = 90_000;
const STATUS_PATIENCE_MS = 15_000;

/** One WebDriverAgent. It has one session at a time, and a new one ends the last, so the lab borrows whichever is open. */
export class Wda {
  /** As of the latest answer, each of which names it. */
  session: string | undefined;
  private readonly url: string;
  private readonly onDeath: (message: string) => void;
  private readonly closed = new AbortController();
  private death: LabFault | undefined;
  private underWay = 0;

  constructor(url: string, onDeath: (message: string) => void) {
    this.url = url.replace(/\/+$/, '');
    this.onDeath = onDeath;
    setMaxListeners(0, this.closed.signal);
  }

  get busy(): boolean {
    return this.underWay > 0;
  }

  /** Rejects where no answer came; with a `LabFault` if WebDriverAgent no longer answers at all. */
  async send(request: WdaRequest, patienceMs?: number): Promise<WdaAnswer> {
    if (this.death) throw this.death;
    this.underWay++;
    try {
      return await this.exchange(request, patienceMs);
    } catch (error) {
      await this.status();
      throw error;
    } finally {
      this.underWay--;
    }
  }

  /** A call of the lab's own. Resolves to its value, and rejects with WebDriverAgent's error. */
  async ask(method: string, path: string, body?: object, patienceMs = PATIENCE_MS): Promise<unknown> {
    const { value, error } = await this.send(jsonRequest(method, path, body), patienceMs);
    if (error === undefined) return value;
    throw new Error(string(fields(value).message)?.split('\n')[0]?.slice(0, 300) || error);
  }

  /** The path of a route in the open session. Only where there is none is one made. */
  async inSession(route: string): Promise<string> {
    if (this.session === undefined) await this.ask('POST', '/session', { capabilities: {} });
    return `/session/${this.session}${route}`;
  }

  async status(): Promise<unknown> {
    try {
      const { value, error } = await this.exchange({ method: 'GET', path: '/status' }, STATUS_PATIENCE_MS);
      if (error === undefined && isFields(value)) return value;
      throw new Error(`its /status gave ${error ?? "an answer that is not WebDriver's"}`);
    } catch (error) {
      this.closed.signal.throwIfAborted();
      if (this.death) throw this.death;
      const cause = codeOf(error) ?? messageOf(error);
      this.death = new LabFault(
        `WebDriverAgent does not answer at ${withoutCredentials(this.url)} (${cause}). Check that it is running on the device, and that its port is forwarded.`,
      );
      this.onDeath(this.death.message);
      throw this.death;
    }
  }

  close(): void {
    this.closed.abort();
  }

  private async exchange({ method, path, headers, body }: WdaRequest, patienceMs?: number): Promise<WdaAnswer> {
    const transport = /^https/i.test(this.url) ? https : http;
    // A connection for each call, so that one which the device has dropped is not taken for its death.
    const request = transport.request(this.url + path, { method, headers, agent: false, signal: this.closed.signal });
    // Node leaves the length out of a DELETE, whose body would then be read as another request.
    if (body?.length) request.setHeader('content-length', body.length);
    if (patienceMs) request.setTimeout(patienceMs, () => request.destroy(new Error('it timed out')));
    const [response] = (await once(request.on('error', () => {}).end(body), 'response')) as [http.IncomingMessage];
    const { statusCode: status = 0, rawHeaders } = response;
    const bytes = await buffer(response);
    const answer = parseJson(bytes.toString());
    // Such as a port forwarder's or a device farm's, once the device has gone.
    if (status >= 502 && !isFields(fields(answer).value)) throw new Error(`a gateway answered ${status}`);
    const { value, sessionId } = fields(answer);
    if (sessionId !== undefined) this.session = string(sessionId);
    const error = string(fields(value).error) ?? (status >= 400 ? `status ${status}` : undefined);
    return { status, rawHeaders, body: bytes, value, error };
  }
}

export function jsonRequest(method: string, path: string, body: object | undefined): WdaRequest {
  return {
    method,
    path,
    headers: { 'content-type': 'application/json' },
    body: body && Buffer.from(JSON.stringify(body)),
  };
}
