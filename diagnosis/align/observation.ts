import { textOf, type ContentPart, type Message } from '../../core/model.ts';
import { RECENT_MESSAGES } from '../../core/recording.ts';
import { elementListIn, type ElementList } from './element-list.ts';
import { spaced } from './names.ts';

export type Picture = Extract<ContentPart, { type: 'image' }>;

/** Agents cut long names short. */
const TELLING_CHARACTERS = 24;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

/** What the model knew of the screen when it was asked: the newest view of it, and all that it was told since. */
export class Observation {
  readonly list: ElementList;
  readonly picture?: Picture;
  /** Without the task's instruction, which names things that the screen may not have shown. */
  readonly text: string;
  /** Its list came after the model last spoke, and is not an older one that the history still holds. */
  readonly fresh: boolean;
  /** The same, of its picture. */
  readonly newPicture: boolean;
  private words?: string;

  constructor(messages: readonly Message[], instruction: string) {
    const recent = messages.slice(-RECENT_MESSAGES);
    const news = recent.findLastIndex(({ role }) => role === 'assistant') + 1;
    const { list, from = news } = elementListIn(recent);
    const since = Math.min(from, news);
    const told = recent.slice(since).filter(({ role }) => role !== 'assistant' && role !== 'system');
    const text = told.map(({ parts }) => textOf(parts)).join('\n');
    this.list = list;
    this.text = instruction ? text.replaceAll(instruction, ' ') : text;
    this.picture = picturesIn(recent).at(-1);
    this.newPicture = picturesIn(recent.slice(news)).length > 0;
    this.fresh = from >= news || this.newPicture;
  }

  /** Whether its text holds these words. */
  shows(name: string): boolean {
    this.words ??= spaced(unescaped(this.text));
    const wanted = spaced(name);
    return wanted !== ' ' && this.words.includes(wanted.slice(0, TELLING_CHARACTERS));
  }
}

export function picturesIn(messages: readonly Message[]): Picture[] {
  return messages
    .flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'tool-result' ? part.content : [part])))
    .filter((part) => part.type === 'image');
}

/** The screen may have come as JSON or as markup. */
function unescaped(text: string): string {
  return text.replace(/\\u([\da-f]{4})|\\[nt]|&#(x?[\da-f]{1,4});|&([a-z]{2,4});/gi, (_, ...groups: unknown[]) => {
    const [unit, number, entity] = groups as (string | undefined)[];
    if (unit ?? number) return String.fromCharCode(unit ? parseInt(unit, 16) : Number(`0${number}`));
    return ENTITIES[entity ?? ''] ?? ' ';
  });
}
