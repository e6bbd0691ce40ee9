import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import type { Language } from '../../diagnosis/check/syntax/parsed.ts';
import { flattened, type FlatTree } from './flat-tree.ts';
import { openParser, type ParseResult } from './parser.ts';

export interface Question {
  text: string;
  language: Language;
}
export type Answer = { flat: FlatTree } | { failure: string } | Exclude<ParseResult, { tree: unknown }>;

const parse = await openParser();

async function answer({ text, language }: Question): Promise<Answer> {
  try {
    const result = await parse(text, language);
    return 'tree' in result ? { flat: flattened(result.tree) } : result;
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

// One at a time, so that the answers come in the order of the questions.
let turn = Promise.resolve();
parentPort?.on('message', (question: Question) => {
  turn = turn.then(async () => parentPort?.postMessage(await answer(question)));
});
