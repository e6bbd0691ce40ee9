import { PLACEHOLDER } from '../../core/secrets.ts';
import { applyEdits, type Edit } from '../cassette/edits.ts';
import { base64Readings } from './base64.ts';
import { isJsonDocument, literalsOf, type Literal } from './literals.ts';

/** Where a text stands. */
export interface Site {
  key?: string;
  parent?: string;
  /** In a key or among bytes, where a short secret would be met by chance. */
  opaque?: boolean;
  /** It is a JSON number. */
  number?: boolean;
}

export interface Replacement extends Edit {
  /** The secrets that it takes out or puts back. */
  names: string[];
}

/** Finds what to replace in a plain text, in order and without overlaps. */
export type Finder = (text: string, site: Site) => Replacement[];

export interface Rewritten {
  text: string;
  names: string[];
}

const DEEPEST = 6;
const REMEMBERED_FROM = 200;
const REMEMBERED_CHARACTERS = 64 << 20;
const JSON_LINE = /^(data: ?)?([[{].*)$/gm;
/** Marks a secret that JSON held as a number, and that is put back as one. */
const AS_NUMBER = '|number}';

/** Replaces within parsed values: through JSON within JSON, through base64, and across the fragments of a stream. */
export class Rewriter {
  private readonly find: Finder;
  /** Each prompt repeats the last one's messages. */
  private readonly known = new Map<string, Replacement[]>();
  private remembered = 0;

  constructor(find: Finder) {
    this.find = find;
  }

  text(text: string, site: Site = {}): Rewritten {
    return applied(text, this.edits(text, site, 0));
  }

  /** One of the lab's own records, whose numbers are left alone. */
  value<T extends object>(value: T): { value: T; names: string[] } {
    const json = JSON.stringify(value);
    const literals = literalsOf(json).filter(({ is }) => is !== 'number');
    const { text, names } = applied(json, this.inLiterals(literals, 0));
    return { value: text === json ? value : (JSON.parse(text) as T), names };
  }

  /** Pieces of one text. A replacement is written into the piece where it begins. */
  fragments(pieces: string[]): { pieces: string[]; names: string[] } {
    const edits = this.edits(pieces.join(''), {}, 0);
    return { pieces: spread(pieces, edits), names: edits.flatMap(({ names }) => names) };
  }

  /** A body that may be a stream of JSON documents, each with a few characters of the same texts. */
  body(body: string): Rewritten {
    const whole = isJsonDocument(body);
    const read = (text: string): { offset: number; json: string }[] =>
      whole
        ? [{ offset: 0, json: text }]
        : [...text.matchAll(JSON_LINE)]
            .map(({ index, 1: prefix = '', 2: json = '' }) => ({ offset: index + prefix.length, json }))
            .filter(({ json }) => isJsonDocument(json));
    const literals = read(body).flatMap(({ json, offset }) => literalsOf(json, offset));
    const strings = literals.filter(({ is }) => is === 'string');
    const joined = applied(body, this.acrossFragments(strings, 0));
    const edits: Replacement[] = [];
    let end = 0;
    for (const { offset, json } of [...read(joined.text), { offset: joined.text.length, json: '' }]) {
      const between = moved(this.edits(joined.text.slice(end, offset), {}, 0), end);
      for (const edit of [...between, ...moved(this.edits(json, {}, 0), offset)]) edits.push(edit);
      end = offset + json.length;
    }
    const { text, names } = applied(joined.text, edits);
    return { text, names: [...joined.names, ...names] };
  }

  private edits(text: string, site: Site, depth: number): Replacement[] {
    if (text.length < REMEMBERED_FROM || depth === 0) return this.search(text, site, depth);
    const id = `${site.key} ${site.parent} ${site.opaque} ${text}`;
    let edits = this.known.get(id);
    if (!edits) {
      edits = this.search(text, site, depth);
      if ((this.remembered += id.length) > REMEMBERED_CHARACTERS) {
        this.known.clear();
        this.remembered = 0;
      }
      this.known.set(id, edits);
    }
    return edits;
  }

  private search(text: string, site: Site, depth: number): Replacement[] {
    if (!text) return [];
    const found = (): Replacement[] => this.find(text, site);
    if (depth >= DEEPEST) return found();
    if (isJsonDocument(text)) {
      // A secret may be a whole document, as a service account's key is.
      const whole = text.length < 10_000 && depth > 0 ? found().filter(({ length }) => length === text.length) : [];
      return whole.length > 0 ? whole : this.inLiterals(literalsOf(text), depth);
    }
    const plain = found();
    const hidden = this.inBase64(text, site, depth).filter((edit) => !plain.some((other) => overlap(edit, other)));
    return hidden.length === 0 ? plain : inOrder([...plain, ...hidden]);
  }

  private inLiterals(literals: Literal[], depth: number): Replacement[] {
    // Keys to press come as a list of single characters.
    const spelt = this.acrossFragments(
      literals.filter(({ is, inList, text }) => is === 'string' && inList && [...text.slice(0, 3)].length === 1),
      depth,
    );
    const done = new Set(spelt.map(({ offset }) => offset));
    const rest = literals.flatMap((literal): Replacement[] => {
      const { text, is, key, parent, offset } = literal;
      if (done.has(offset)) return [];
      const edits =
        is === 'number'
          ? this.find(text, { key, parent, number: true })
          : this.edits(text, { key, parent, opaque: is === 'key' }, depth + 1);
      return edits.length === 0 ? [] : [replacing(literal, applied(text, edits))];
    });
    return spelt.length === 0 ? rest : inOrder([...spelt, ...rest]);
  }

  private acrossFragments(literals: Literal[], depth: number): Replacement[] {
    const texts = new Map<string, Literal[]>();
    for (const literal of literals) {
      const fragments = texts.get(literal.trail) ?? [];
      fragments.push(literal);
      texts.set(literal.trail, fragments);
    }
    const edits = [...texts.values()].flatMap((fragments) => {
      const [first, second] = fragments;
      // Such as the id that every event of a stream repeats.
      if (!first || !second || (first.text.length > 1 && fragments.every(({ text }) => text === first.text))) return [];
      const pieces = fragments.map(({ text }) => text);
      const found = this.edits(pieces.join(''), { key: first.key, parent: first.parent }, depth + 1);
      let names = found.flatMap((edit) => edit.names);
      return spread(pieces, found).flatMap((text, at) => {
        if (text === pieces[at]) return [];
        const edit = replacing(fragments[at] as Literal, { text, names });
        names = [];
        return [edit];
      });
    });
    return inOrder(edits);
  }

  private inBase64(text: string, site: Site, depth: number): Replacement[] {
    const edits: Replacement[] = [];
    for (const readings of base64Readings(text)) {
      for (const reading of readings) {
        const { offset, length, decoded, isText } = reading;
        const found = isText
          ? this.edits(decoded, { opaque: site.opaque }, depth + 2)
          : this.find(decoded, { opaque: true });
        if (found.length === 0) continue;
        const { text: inner, names } = applied(decoded, found);
        edits.push({ offset, length, text: reading.encode(inner), names });
        break;
      }
    }
    return edits;
  }
}

function replacing({ offset, length, is, text: was }: Literal, { text, names }: Rewritten): Replacement {
  if (is === 'number') return { offset, length, names, text: JSON.stringify(text.replace(/\}$/, AS_NUMBER)) };
  const number = was.endsWith(AS_NUMBER) && was.replace(PLACEHOLDER, '') === '' && /^(0|[1-9]\d*)$/.test(text);
  return { offset, length, names, text: number ? text : JSON.stringify(text) };
}

function applied(text: string, edits: Replacement[]): Rewritten {
  let [result, end] = ['', 0];
  for (const edit of edits) {
    result += text.slice(end, edit.offset) + edit.text;
    end = edit.offset + edit.length;
  }
  return { text: result + text.slice(end), names: edits.flatMap(({ names }) => names) };
}

function spread(pieces: string[], edits: Edit[]): string[] {
  let start = 0;
  return pieces.map((piece) => applyEdits(piece, edits, (start += piece.length) - piece.length));
}

function moved(edits: Replacement[], by: number): Replacement[] {
  return edits.map((edit) => ({ ...edit, offset: edit.offset + by }));
}

function overlap(a: Edit, b: Edit): boolean {
  return a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

function inOrder(edits: Replacement[]): Replacement[] {
  return edits.sort((a, b) => a.offset - b.offset);
}

/** Of replacements that overlap, the one that begins first stands, and grows to cover the other. */
export function merged(edits: Replacement[]): Replacement[] {
  const kept: Replacement[] = [];
  for (const edit of edits.sort((a, b) => a.offset - b.offset || b.length - a.length)) {
    const last = kept.at(-1);
    if (!last || !overlap(last, edit)) kept.push({ ...edit });
    else last.length = Math.max(last.length, edit.offset + edit.length - last.offset);
  }
  return kept;
}
