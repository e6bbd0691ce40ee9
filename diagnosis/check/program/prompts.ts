// The lines of a program's prompts: its prompt files, and the long texts in its code that address a model.
import type { Passage } from '../rules/rule.ts';
import type { Program } from './program.ts';

const ADDRESSES_A_MODEL = /\byou(r task| are| will| must| can| should)\b|你是/i;
const SHORTEST_PROMPT = 60;
const NEGATED = /\b(not|never|don't|cannot|can't|no need|without|unable)\b[^.;:]*$/i;

/** The lines that say something, and do not say not to. */
export function promptLines({ prompts, files }: Program, says: RegExp): Passage[] {
  const inCode = files.flatMap((file) =>
    file.nodes
      .filter(
        (node) =>
          node.is('text') &&
          node.name.length >= SHORTEST_PROMPT &&
          says.test(node.name) &&
          ADDRESSES_A_MODEL.test(node.name),
      )
      .map(({ start, end }) => ({ file, start, end })),
  );
  return [...prompts.map((file) => ({ file, start: 0, end: file.text.length })), ...inCode].flatMap(
    ({ file, start, end }) =>
      [...file.text.slice(start, end).matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index }) => {
        const found = says.exec(line.slice(0, 2000));
        if (!found || NEGATED.test(line.slice(0, found.index))) return [];
        return { file, start: start + index + found.index, end: start + index + found.index + found[0].length };
      }),
  );
}
