import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'dotenv';
import { codeOf, InputError, messageOf } from '../../../core/errors.ts';

/** Where the tap sends what an agent addresses to the base URL in one variable. */
export interface Route {
  variable: string;
  upstream: string;
  from: '--upstream' | 'environment' | '.env' | 'default';
}

interface Setting {
  variable: string;
  /** Whether the base URL ends in the API's version. If not, the client adds it. */
  versioned: boolean;
  /** A variable that the same clients read in its place, and so with the same key. */
  twin?: string;
  /** Where its readers go when it is unset. Without one it stays unset: a guess could misdirect a key. */
  provider?: string;
}

const OPENAI = 'https://api.openai.com/v1';
export const SETTINGS: readonly Setting[] = [
  { variable: 'OPENAI_BASE_URL', versioned: true, twin: 'OPENAI_API_BASE', provider: OPENAI },
  { variable: 'ANTHROPIC_BASE_URL', versioned: false, provider: 'https://api.anthropic.com' },
  { variable: 'GOOGLE_GEMINI_BASE_URL', versioned: false, provider: 'https://generativelanguage.googleapis.com' },
  { variable: 'OPENAI_API_BASE', versioned: true, twin: 'OPENAI_BASE_URL', provider: OPENAI },
  { variable: 'MIDSCENE_MODEL_BASE_URL', versioned: true, twin: 'OPENAI_BASE_URL' },
  { variable: 'AI_GATEWAY_URL', versioned: false, provider: 'https://ai-gateway.vercel.sh' },
  { variable: 'VLM_BASE_URL', versioned: true },
  { variable: 'PHONE_AGENT_BASE_URL', versioned: true, provider: 'http://localhost:8000/v1' },
];

export function resolveRoutes(options: { env: NodeJS.ProcessEnv; cwd: string; upstream?: string }): Route[] {
  if (options.upstream !== undefined) {
    const url = checked(options.upstream, '--upstream');
    return SETTINGS.map(({ variable, versioned }) => ({
      variable,
      upstream: fitted(url, versioned),
      from: '--upstream',
    }));
  }
  const file = path.join(options.cwd, '.env');
  const dotenv = readDotenv(file);
  const given = (variable: string | undefined): Omit<Route, 'variable'> | undefined => {
    if (variable === undefined) return undefined;
    const [inEnv, inFile] = [options.env[variable]?.trim(), dotenv[variable]?.trim()];
    if (inEnv) return { upstream: written(checked(inEnv, `${variable} in the environment`)), from: 'environment' };
    if (!inFile) return undefined;
    const expanded = inFile.replace(
      /\$\{(\w+)\}/g,
      (whole, name: string) => options.env[name] ?? dotenv[name] ?? whole,
    );
    return { upstream: written(checked(expanded, `${variable} in ${file}`)), from: '.env' };
  };
  return SETTINGS.flatMap(({ variable, twin, provider }): Route[] => {
    const found = given(variable) ?? given(twin);
    if (found) return [{ variable, ...found }];
    return provider ? [{ variable, upstream: provider, from: 'default' }] : [];
  });
}

export function describeRoutes(routes: Route[]): string[] {
  const [first] = routes;
  if (first?.from === '--upstream') return [`Model traffic goes to ${withoutCredentials(first.upstream)} (--upstream)`];
  const chosen = new Map<string, string[]>();
  const hosts = new Set<string>();
  for (const { variable, upstream, from } of routes) {
    const place = `${withoutCredentials(upstream)} (from ${from === 'environment' ? 'the environment' : from})`;
    if (from === 'default') hosts.add(new URL(upstream).host);
    else chosen.set(place, [...(chosen.get(place) ?? []), variable]);
  }
  const lines = [...chosen].map(([place, variables]) => `Model traffic for ${variables.join(', ')} goes to ${place}`);
  const rest = lines.length > 0 ? 'Other model traffic' : 'Model traffic';
  return hosts.size > 0 ? [...lines, `${rest} goes to its own provider: ${[...hosts].join(', ')}`] : lines;
}

/** A URL that is safe to print and to store. */
export function withoutCredentials(upstream: string): string {
  const url = new URL(upstream);
  return url.origin + basePath(url);
}

export function basePath(url: URL): string {
  return url.pathname.replace(/\/+$/, '');
}

/** One URL serves clients that add the version themselves and those that expect it in the base. */
function fitted(url: URL, versioned: boolean): string {
  const base = basePath(url);
  return written(url, versioned ? base || '/v1' : base.replace(/\/v1(beta)?$/, ''));
}

function written(url: URL, base = basePath(url)): string {
  const user = url.username || url.password ? `${url.username}:${url.password}@` : '';
  return `${url.protocol}//${user}${url.host}${base}${url.search}`;
}

function checked(value: string, place: string): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  // The value is not repeated: a key pasted in the wrong place would end up in a log.
  throw new InputError(`${place} is not an http or https URL. Write it like http://127.0.0.1:11434/v1.`);
}

function readDotenv(file: string): Record<string, string> {
  try {
    return parse(fs.readFileSync(file));
  } catch (error) {
    // A Python environment is often a folder of this name.
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '')) return {};
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}. Make it readable, or give --upstream.`);
  }
}
