import { unescape } from 'node:querystring';

/** With a number after it, this takes a credential's place. */
export const STAND_IN = 'faillab-stand-in-';

const CREDENTIAL_HEADER = /authori[sz]ation|authentication|(^|-)(auth|apikey|key|token|secret|jwt|signature|session)/;
/** These name a key or a signature, and hold none. */
const PUBLIC_HEADER = /^(access-control-|sec-|www-authenticate|proxy-authenticate|surrogate-key)/;
const CREDENTIAL_FIELD =
  /(api[-_]?key|access[-_]?key|secret|(?<!page[-_]?|next[-_]?|continuation[-_]?)token|authorization|signature|credential|session[-_]?id|jwt)$|^(sig|auth)$/i;
const CREDENTIAL_COOKIE = /sess|sid|auth|token|key|secret|jwt|[cx]srf/i;
const RANDOM_LOOKING = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const JSON_FIELD = /"([\w.-]{1,64})"\s*:\s*"([\w.~+/=-]{16,4096})"/g;
const FORM_FIELD = /(?<=^|[?&#])([\w.%-]{1,64})=([^&#]+)/g;
const JWT = /^eyJ[\w-]+\.[\w-]+\.([\w-]{16,})$/;
/** Anything shorter would be found in ordinary text. */
const SHORTEST_SOUGHT = 8;

/**
 * Learns the credentials in a run's traffic, and puts a stand-in for each wherever it turns up. A replayed page gets
 * the stand-in and sends it back, so it works as it did, and nothing on disk opens an account.
 */
export class StandIns {
  private readonly numbers = new Map<string, number>();
  /** Each spelling of the values that are sought everywhere, with its value. */
  private readonly sought = new Map<string, string>();
  private pattern: RegExp | undefined;

  learn(value: string): void {
    // Pages read a JWT's claims, and without its signature it is no credential.
    const secret = JWT.exec(value)?.[1] ?? value;
    if (secret.length < SHORTEST_SOUGHT || !/[a-z]/i.test(secret) || secret.includes(STAND_IN)) return;
    if (this.sought.has(secret)) return;
    const encoded = new URLSearchParams({ '': secret }).toString().slice(1);
    for (const form of [secret, unescape(secret), encoded, secret.replaceAll('/', '\\/')])
      if (form.length >= SHORTEST_SOUGHT) this.sought.set(form, secret);
    this.pattern = undefined;
  }

  /** Of a request or of a response. */
  learnHeaders(headers: Iterable<[name: string, value: string]>): void {
    for (const [name, value] of headers) {
      if (name === 'cookie') value.split(';').forEach((cookie) => this.learnCookie(cookie));
      else if (name === 'set-cookie') this.learnCookie(value.split(';')[0] ?? '');
      else if (name === 'location') this.learnFields(value);
      else if (isCredentialHeader(name)) {
        const bare = value.replace(/^\w+ +/, '');
        if (name.endsWith('authorization') || bare.length >= 16 || /\d/.test(bare)) this.learn(bare);
      }
    }
  }

  /** From an address, a form or JSON. A label such as `"token": "Token"` is no credential. */
  learnFields(text: string): void {
    for (const [, name = '', value = ''] of text.matchAll(/^\s*[[{]/.test(text) ? JSON_FIELD : FORM_FIELD))
      if (isCredentialField(name, value) && value.length >= 16 && /\d/.test(value)) this.learn(unescape(value));
  }

  text(text: string): string {
    if (this.sought.size === 0) return text;
    const forms = (): string[] => [...this.sought.keys()].sort((a, b) => b.length - a.length);
    this.pattern ??= new RegExp(forms().map(literally).join('|'), 'g');
    return text.replace(this.pattern, (form) => this.standIn(this.sought.get(form) ?? form));
  }

  /** For an address or a request's body, where a field's name is enough to tell a credential, however short. */
  request(text: string): string {
    const replace = (whole: string, name: string, value: string): string =>
      isCredentialField(name, value) && !value.includes(STAND_IN)
        ? whole.slice(0, whole.lastIndexOf(value)) + this.standIn(value) + (whole.endsWith('"') ? '"' : '')
        : whole;
    const fields = /^\s*[[{]/.test(text) ? /"([\w.-]{1,64})"\s*:\s*"([^"\\]+)"/g : FORM_FIELD;
    return this.text(text.replace(/^(\w+:\/\/)[^/?#]*@/, '$1')).replace(fields, replace);
  }

  header(name: string, value: string): string {
    if (name === 'set-cookie') return this.text(this.cookie(value));
    if (name === 'location') return this.request(value);
    const hidden = this.text(value);
    return isCredentialHeader(name) && !hidden.includes(STAND_IN) ? this.standIn(value) : hidden;
  }

  /** An empty value takes a cookie away. One that has yet to expire must outlive the recording. */
  private cookie(line: string): string {
    const [pair = '', ...attributes] = line.split(';');
    const name = pair.slice(0, pair.indexOf('=') + 1);
    const value = pair.slice(name.length).trim();
    const kept = attributes.filter((each) => !(Date.parse(/^\s*expires=(.*)/i.exec(each)?.[1] ?? '') > Date.now()));
    return [name + (value && this.standIn(value)), ...kept].join(';');
  }

  private learnCookie(pair: string): void {
    const value = pair.slice(pair.indexOf('=') + 1).replace(/^[\s"]+|[\s"]+$/g, '');
    if (RANDOM_LOOKING.test(value) || (CREDENTIAL_COOKIE.test(pair.split('=')[0] ?? '') && value.length >= 12))
      this.learn(value);
  }

  private standIn(value: string): string {
    if (value.startsWith(STAND_IN)) return value;
    if (!this.numbers.has(value)) this.numbers.set(value, this.numbers.size + 1);
    return `${STAND_IN}${this.numbers.get(value)}`;
  }
}

function isCredentialHeader(name: string): boolean {
  return CREDENTIAL_HEADER.test(name) && !PUBLIC_HEADER.test(name);
}

/** `key` is as often the name of a setting or of a record. */
function isCredentialField(name: string, value: string): boolean {
  return CREDENTIAL_FIELD.test(name) || (name === 'key' && /^(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[\w-]{20,}$/.test(value));
}

export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
