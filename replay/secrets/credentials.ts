import { unescape } from 'node:querystring';
import type { Site } from './rewriter.ts';
import { isStandIn, nameFrom, type Secret } from './secret.ts';

/** A credential in a text, known by what stands round it. */
export interface Span {
  offset: number;
  value: string;
  /** The header's or the cookie's. */
  name: string;
  in: 'cookie' | 'header';
}

const HEADER = String.raw`(?:proxy-)?authorization|(?:set-)?cookie|api-key|x-[\w-]{0,30}(?:api-?key|token|secret|auth)`;
const HEADER_KEY = new RegExp(`^(?:${HEADER})$`, 'i');
/** As a log, a curl command or a printed dictionary has it. */
const HEADER_LINE = new RegExp(
  String.raw`(?<![\w-])(${HEADER})(?:\\?["'])?: ?(?:b?\\?["'])?((?:[^\r\n"'\\]|(?<==)"[^\s"]*")+)`,
  'gi',
);
const AUTHORIZATION = /^((?:Basic|Bearer|Token|Digest|Negotiate|NTLM|OAuth|ApiKey|AWS4-HMAC-SHA256) +)?(\S.*)$/is;
const COOKIE = /(?:^|[;\n])\s*([\w.%$!#*+|~-]+)=([^;\s]+)/g;
const COOKIE_ATTRIBUTE = /^(path|domain|expires|max-age|samesite|priority)$/i;
const PASSWORD_KEY = String.raw`pass(?:word|wd|phrase|code)`;
const TOKEN_KEY = String.raw`api[_-]?key|(?:access|refresh|auth|id|session|bearer)[_-]?token|(?:client[_-]?)?secret(?:[_-]?key)?|session[_-]?id|(?<![a-z_-])token|(?<=--)token`;
const KEY = new RegExp(`(?:(${PASSWORD_KEY})|${TOKEN_KEY})$`, 'i');
const KEYED = new RegExp(
  String.raw`(${PASSWORD_KEY}|${TOKEN_KEY})(?:["']? ?[=:] ?| is | )(?:"([^\s"]{6,200})"|'([^\s']{6,200})'|([^\s"'\x60&,;<>(){}[\]\\]{6,2000})(?![^\s"'\x60&,;<>)}\]\\]))`,
  'gi',
);
const USER_INFO = /\b[a-z][a-z\d+]{1,20}:\/\/[^\s:/@"'<>]{0,200}:([^\s/@"'<>{}$]{1,200})@[\w[]/gi;

/** The values of auth headers and cookies. They are taken out where they stand, however short or plain. */
export function credentialSpans(text: string, { key = '', parent = '', number, opaque }: Site): Span[] {
  if (number || opaque) return [];
  if (/^cookies$/i.test(parent) && !/^(name|domain|path|url|sameSite|priority|expires|source\w+)$/.test(key))
    return isStandIn(text) ? [] : [{ offset: 0, value: text, name: key, in: 'cookie' }];
  if (HEADER_KEY.test(key)) return inHeader(key, text, 0, /headers/i.test(parent));
  return [...text.matchAll(HEADER_LINE)].flatMap(({ 0: line, 1: name = '', 2: value = '', index }) =>
    inHeader(name, value, index + line.length - value.length, false),
  );
}

/** `surely`: it is a header, and not prose or code that looks like one. */
function inHeader(header: string, text: string, start: number, surely: boolean): Span[] {
  if (/cookie$/i.test(header)) {
    return [...text.matchAll(COOKIE)].flatMap(({ 0: pair, 1: name = '', 2: value = '', index }): Span[] =>
      COOKIE_ATTRIBUTE.test(name) || isStandIn(value)
        ? []
        : [{ offset: start + index + pair.length - value.length, value, name, in: 'cookie' }],
    );
  }
  const [, scheme = '', rest = ''] = AUTHORIZATION.exec(text.trimEnd()) ?? [];
  const value = surely || /^(Digest|OAuth|AWS4)/i.test(scheme) ? rest : (/^[\w.~+/=:-]*/.exec(rest)?.[0] ?? '');
  const likely = surely || (scheme ? value.length >= 8 || /\d/.test(value) : isRandom(value));
  return value && likely && !isStandIn(rest)
    ? [{ offset: start + scheme.length, value, name: header, in: 'header' }]
    : [];
}

/**
 * The credentials of a text that are peculiar enough to be looked for everywhere else too. `code`: it is a script or a
 * page, where a value without quotes is a variable.
 */
export function credentialsIn(text: string, site: Site, code = false): Secret[] {
  if (site.number || site.opaque) return [];
  const found: Secret[] = [];
  const add = (name: string, value: string, origin: string): void =>
    void found.push({ name: nameFrom(name, 'CREDENTIAL'), value, kind: 'credential', origin });
  for (const span of credentialSpans(text, site)) {
    if (!isRandom(span.value)) continue;
    if (span.in === 'cookie') add(`cookie ${span.name}`, span.value, 'a cookie');
    else add(span.name, span.value, 'an auth header');
  }
  const keyed = (key: string, value: string): void => {
    const [name, password] = KEY.exec(key) ?? [];
    if (name && (password ? isPasswordLike(value) : isRandom(value))) add(name, value, `given as "${name}"`);
  };
  keyed(site.key ?? '', text);
  for (const { 1: key = '', 2: double, 3: single, 4: bare = '', index } of text.matchAll(KEYED))
    if (!code || !bare || /[?&]/.test(text.charAt(index - 1)))
      keyed(key, double ?? single ?? unescape(bare.replace(/[.:]+$/, '')));
  for (const [, password = ''] of text.matchAll(USER_INFO))
    if (!/^(pass(word)?|pwd?|secret|[*x•]+)$/i.test(password))
      add('URL_PASSWORD', unescape(password), "an address's password");
  return found;
}

function isRandom(value: string): boolean {
  if (!/^[\w.~+/=%:|$-]{12,}$/.test(value) || /^https?[:%]|^\/|^[a-z_$]+(\.[a-z_$]\w*)+$/i.test(value)) return false;
  return (/\d/.test(value) && /[a-z]/i.test(value)) || (value.length >= 16 && /([a-z][A-Z]{2}.*){2}/.test(value));
}

/** Not the next word of a sentence, nor a piece of code. */
function isPasswordLike(value: string): boolean {
  return (
    /^[^\s•]{6,200}$/.test(value) && /\d/.test(value) && !/^[\w$]+\.[a-z_$]|^[!#[/]|=|^\d+-\d|^\d+-[a-z]+$/i.test(value)
  );
}
