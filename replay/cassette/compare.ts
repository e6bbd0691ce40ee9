import type { Part, Prompt } from '../../core/model.ts';
import { applyEdits } from './edits.ts';
import { idSitesIn } from './id-sites.ts';
import { linesOf, withoutId } from './listings.ts';
import { mask } from './mask.ts';

const EXCERPT_CHARACTERS = 160;

interface Line {
  place: string;
  text: string;
}

/** Where two prompts first differ in more than what changes in every run. Undefined if nowhere. */
export function firstDifference(recorded: Prompt, live: Prompt): string | undefined {
  const found = promptDifference(recorded, live);
  return found && `The prompt differs in ${found.place}: recorded ${found.lines[0]}, now ${found.lines[1]}`;
}

/** That place, with an excerpt of each prompt's line there. */
export function promptDifference(a: Prompt, b: Prompt): { place: string; lines: [string, string] } | undefined {
  const [was, now] = [linesOfPrompt(a), linesOfPrompt(b)];
  for (let at = 0; at < Math.max(was.length, now.length); at++) {
    if (was[at]?.text === now[at]?.text) continue;
    const [before, after] = [masked(was[at]), masked(now[at])];
    if (before === after) continue;
    let common = 0;
    while (common < (before?.length ?? 0) && before?.[common] === after?.[common]) common++;
    const place = (now[at] ?? was[at])?.place ?? '';
    return { place, lines: [excerpt(before, common), excerpt(after, common)] };
  }
  return undefined;
}

function linesOfPrompt({ messages, tools, replyFormat }: Prompt): Line[] {
  return [
    ...messages.flatMap(({ role, parts }, index) =>
      [`[${role} message]`, ...parts.flatMap(linesOfPart)].map((text) => {
        return { place: `message ${index + 1} (${role})`, text };
      }),
    ),
    ...tools.map((tool) => ({ place: 'its tools', text: canonical(tool) })),
    ...(replyFormat ? [{ place: 'its reply format', text: canonical(replyFormat) }] : []),
  ];
}

/** Call ids are left out, since some clients make up their own. So is what an image shows. */
function linesOfPart(part: Part): string[] {
  switch (part.type) {
    case 'text':
      return linesOf({ ...part, text: withoutIdSites(part.text) });
    case 'image':
      return [part.width === undefined ? '[image]' : `[image ${part.width}x${part.height}]`];
    case 'other':
      return [`[${part.kind}]`];
    case 'tool-call':
      return [`${part.name} ${withoutIdSites(part.arguments)}`];
    case 'tool-result':
      return [part.isError ? '[tool error]' : '[tool result]', ...part.content.flatMap(linesOfPart)];
  }
}

export function withoutIdSites(text: string): string {
  const edits = idSitesIn(text, 'arguments').map(({ offset, id }) => ({ offset, length: id.length, text: '0' }));
  return applyEdits(text, edits);
}

/** A stored prompt and a live one may list their keys in different orders. */
function canonical(value: object): string {
  return JSON.stringify(Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))));
}

function masked(line: Line | undefined): string | undefined {
  return line && mask(withoutId(line.text)).trim();
}

function excerpt(line: string | undefined, around: number): string {
  if (line === undefined) return 'nothing more';
  const start = Math.max(0, around - EXCERPT_CHARACTERS / 2);
  const end = start + EXCERPT_CHARACTERS;
  return `"${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}"`;
}
