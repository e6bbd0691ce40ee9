import { textOf, type Message } from '../../core/model.ts';
import { verbByDescription } from './infer-verb.ts';
import type { Verb } from './verbs.ts';

const LONGEST = 20_000;
const LESSON_WORDS = 30;
/** Prompts that open alike are for the same job. */
const OPENING = 120;
const PLACEHOLDER = /<[\w |/-]{1,30}>/g;
/** Where the next command of a line begins. */
const NEXT_LESSON = / \| |[;,.] (?:or )?`/;

/** How a prompt spells a command, and what it says beside it. */
export interface Lesson {
  before: string;
  after: string;
}

/** The standing part of a prompt. An agent with a reply format of its own has to teach it to the model there. */
export class Manual {
  readonly text: string;
  private readonly lessons = new Map<string, Lesson[]>();

  constructor(text = '') {
    this.text = text.slice(0, LONGEST);
  }

  /** The system's words, or else the first message. */
  static of(messages: readonly Message[]): Manual {
    const system = messages.filter(({ role }) => role === 'system');
    return new Manual(textOf((system.length > 0 ? system : messages.slice(0, 1)).flatMap(({ parts }) => parts)));
  }

  isLike(other: Manual): boolean {
    return this.text.slice(0, OPENING) === other.text.slice(0, OPENING);
  }

  uses(word: string): boolean {
    return this.placesOf(word).length > 0;
  }

  teaches(word: string): boolean {
    return this.lessonsOn(word).length > 0;
  }

  /** The places where a word stands as syntax, and not in the flow of a sentence. */
  lessonsOn(word: string): Lesson[] {
    const lessons = this.lessons.get(word) ?? this.placesOf(word).filter((place) => isSyntax(word, place));
    this.lessons.set(word, lessons);
    return lessons;
  }

  /** What it says that a command does. */
  verbOf(word: string): Verb {
    const lessons = this.lessonsOn(word).slice(0, 3);
    const said = [
      ...lessons.map(({ after }) => after.split(NEXT_LESSON, 1)[0] ?? ''),
      ...lessons.map(({ before }) => before.split(NEXT_LESSON).at(-1) ?? ''),
    ];
    return said.map(verbIn).find((verb) => verb !== 'unknown') ?? 'unknown';
  }

  private placesOf(word: string): Lesson[] {
    if (!/^\w[\w.-]{0,60}$/.test(word) || !this.text.includes(word)) return [];
    const found = this.text.matchAll(new RegExp(`(?<![\\w-])${word.replaceAll('.', '\\.')}(?![\\w-])`, 'g'));
    return [...found].slice(0, 20).map(({ index }) => ({
      before: /[^\n]*$/.exec(this.text.slice(Math.max(0, index - 200), index))?.[0] ?? '',
      // A description may stand indented under its command.
      after: /^.*(\n {4,}[a-z].*)?/i.exec(this.text.slice(index + word.length, index + 300))?.[0] ?? '',
    }));
  }
}

function isSyntax(word: string, { before, after }: Lesson): boolean {
  const flowsOn = /^ [a-z]{2,}\b(?![=|])/.test(after) || (/^[A-Z][a-z]/.test(word) && /^[.,]/.test(after));
  if (!flowsOn || word.includes('_') || /^[A-Z]{2,}$/.test(word)) return true;
  return /^[a-z]/.test(word) && /(^|[^\w\s.,] ?)$/.test(before.trimStart());
}

function verbIn(words: string): Verb {
  const text = words.replace(PLACEHOLDER, ' ');
  // A quoted word, or one that is given a value, is part of the syntax.
  const starts = [...text.matchAll(/(?<![\w"'{[<|-])[a-z]+\b(?![=:"'|])/gi)].slice(0, LESSON_WORDS);
  return (
    starts.map(({ index }) => verbByDescription(text.slice(index))).find((verb) => verb !== 'unknown') ?? 'unknown'
  );
}
