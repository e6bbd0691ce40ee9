import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';

const SENSITIVE = /auth|key|token|secret|password|credential|sig/i;
const MARK = '[redacted]';
/** Local models take any word as a key. Taking that word out of prompts and replies would spoil the cassette. */
const SHORTEST_IN_CONTENT = 16;
const SHORTEST_IN_ERRORS = 6;

/** The credentials that one request carried, to be taken out of whatever is stored of it. */
export class Credentials {
  private readonly values: string[];

  constructor(headers: IncomingHttpHeaders, query: string, upstream: URL | undefined) {
    const named = [...Object.entries(headers), ...new URLSearchParams(query), ...(upstream?.searchParams ?? [])];
    const found = [
      ...named.flatMap(([name, value]) => (SENSITIVE.test(name) ? [String(value).replace(/^\w+ +/, '')] : [])),
      ...(headers.cookie ?? '').split(';').map((cookie) => cookie.slice(cookie.indexOf('=') + 1)),
      ...(upstream ? [unescape(upstream.password || upstream.username), basicToken(upstream) ?? ''] : []),
    ];
    const forms = found.flatMap((value) => [value, encodeURIComponent(value), value.replaceAll('/', '\\/')]);
    this.values = [...new Set(forms)].sort((a, b) => b.length - a.length);
  }

  redact(text: string, inError = false): string {
    const shortest = inError ? SHORTEST_IN_ERRORS : SHORTEST_IN_CONTENT;
    return this.values.reduce((rest, value) => (value.length < shortest ? rest : rest.replaceAll(value, MARK)), text);
  }

  /** Latin-1 keeps every other byte as it was, text or not. */
  redactBytes(bytes: Buffer, inError = false): Buffer {
    return Buffer.from(this.redact(bytes.toString('latin1'), inError), 'latin1');
  }
}

/** The user and password of a URL, as Basic authorization sends them. */
export function basicToken({ username, password }: URL): string | undefined {
  return username || password ? Buffer.from(unescape(`${username}:${password}`)).toString('base64') : undefined;
}
