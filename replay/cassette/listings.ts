import { textOf, type Part, type Prompt } from '../../core/model.ts';
import { parseJson } from '../../core/json.ts';

/** An element or a tab, as a prompt shows it to the model. */
export interface Listed {
  id: string;
  role: string;
  name: string;
  /** Tabs are numbered apart from elements. */
  isTab: boolean;
}

/** One way to list a screen. `line` captures `id`, `role` and `name`. */
interface Notation {
  line: RegExp;
  /** Whether an element's text is on the lines below it. */
  textBelow?: boolean;
  isTab?: boolean;
}

const NOTATIONS: Notation[] = [
  // browser-use: *[12]<button type=submit />
  {
    line: /^\s*(?:\|SHADOW\(\w+\)\|)?\*?(?:\|[\w ]+\|?)?\[(?<id>\d+)\]\*?<(?<role>[\w-]+)(?<name>.*)/,
    textBelow: true,
  },
  { line: /^(?<role>Tab) (?<id>\w{4}): (?<name>\S*)/, isTab: true },
  // Playwright MCP and agent-browser: - button "Send" [ref=e12]
  {
    line: /^\s*- '?(?<role>[\w-]+)(?<name> ".*")?(?: \[[^\]]*\])* \[(?:[^\]]*, )?ref=(?<id>\w+)\](?:.*?: (?<text>.+))?/,
  },
  // Chrome DevTools MCP: uid=1_3 button "Send"
  { line: /^\s*uid=(?<id>\w+) (?<role>[\w-]+)(?<name> ".*?"(?= |$))?/ },
  // The reference agent, WebArena and their like: [12] button "Send" disabled
  { line: /^\s*\[(?<id>[a-z]{0,2}\d+)\] (?<role>[\w-]+) (?<name>"(?:\\.|[^"\\])*"|'.*?'(?=[ ,]|$))/ },
  // Stagehand: [0-12] button: Send
  { line: /^\s*\[(?<id>[a-z]{0,2}\d+(?:[-_]\d+)?)\] (?<role>[\w-]+(?:, [\w-]+)*):?(?<name>.*)/ },
];

/** What an element's state adds to its line. It is the same element whatever has been typed into it or ticked. */
const STATE = new RegExp(
  [
    / \[(?:selected|checked|focused|disabled|expanded)\]/,
    /\b(?:value|checked|selected|expanded|pressed|disabled|invalid|valuenow|valuetext|data-state|aria-(?!label)\w+)=.*?(?= [\w-]+=| ?\/?>|$)/,
    / \([^()]*(?:above|below)[^()]*\)$/,
    /<!--.*-->|<\/\w+>|\/?>/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** The screens in a prompt, the latest first. */
export interface Listings {
  shown: Listed[][];
  /** A system message more often holds an example than a screen. */
  system: Listed[][];
}

export function listingsOf({ messages }: Prompt): Listings {
  const from = (...roles: string[]): Listed[][] =>
    messages
      .filter(({ role }) => roles.includes(role))
      .map(({ parts }) => listedIn(parts.flatMap(linesOf)))
      .filter((listing) => listing.length > 0)
      .reverse();
  return { shown: from('user', 'tool'), system: from('system') };
}

/** A part's text. Some tools wrap their results in JSON, which hides the lines of a screen. */
export function linesOf(part: Part): string[] {
  const text = textOf([part]);
  const json = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  return (json === undefined ? [text] : unwrap(json, '')).flatMap((each) => each.split(/\r?\n/));
}

/** A line with the id that it lists, and any mark of being new, taken out. */
export function withoutId(line: string): string {
  const id = read(line)?.groups.id;
  return id ? line.replace(new RegExp(`(?<=\\[|ref=|uid=|^Tab )${id}\\b`), '#').replace(/\*(?=\[#|\|)/, '') : line;
}

function unwrap(value: unknown, key: string): string[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([name, inner]) => unwrap(inner, name));
  const isScreen = typeof value === 'string' && (value.includes('\n') || read(value));
  return isScreen ? [`"${key}":`, value] : [`"${key}": ${JSON.stringify(value)}`];
}

function read(line: string): { notation: Notation; groups: Record<string, string | undefined> } | undefined {
  for (const notation of NOTATIONS) {
    const groups = notation.line.exec(line)?.groups;
    if (groups) return { notation, groups };
  }
  return undefined;
}

function listedIn(lines: string[]): Listed[] {
  return lines.flatMap((line, index) => {
    const found = read(line);
    if (!found) return [];
    const { id = '', role = '', name, text } = found.groups;
    const below = found.notation.textBelow ? textBelow(lines, index) : '';
    const words = `${(name ?? text ?? '').replace(STATE, ' ')} ${below}`.replace(/\s+/g, ' ').trim();
    return { id, role, name: words.replace(/^"(.*)"$/, '$1'), isTab: found.notation.isTab ?? false };
  });
}

/** The first text that is nested in the element on a line. */
function textBelow(lines: string[], index: number): string {
  const depthOf = (line = ''): number => line.search(/\S/);
  const depth = depthOf(lines[index]);
  for (let at = index + 1; depthOf(lines[at]) > depth; at++) {
    const line = lines[at] ?? '';
    if (!read(line)) return line;
  }
  return '';
}
