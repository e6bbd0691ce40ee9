// Parsing is most of a check's time, so a large folder is parsed on several cores.
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { inPackage } from '../../recorder/package-root.ts';
import { rebuilt } from './flat-tree.ts';
import type { Answer, Question } from './parser-thread-main.ts';
import type { Parse } from './parser.ts';

const MOST_THREADS = 4;

interface Thread {
  worker: Worker;
  waiting: ((answer: Answer) => void)[];
  /** The characters that it has been given. */
  load: number;
}

export async function withParserThreads(work: (parse: Parse) => Promise<unknown>): Promise<void> {
  const threads = Array.from({ length: Math.min(MOST_THREADS, os.availableParallelism()) }, startThread);
  const parse: Parse = async (text, language) => {
    const thread = threads.reduce((least, each) => (each.load < least.load ? each : least));
    thread.load += text.length;
    thread.worker.postMessage({ text, language } satisfies Question);
    const answer = await new Promise<Answer>((resolve) => thread.waiting.push(resolve));
    if ('failure' in answer) throw new Error(answer.failure);
    return 'flat' in answer ? { tree: rebuilt(answer.flat) } : answer;
  };
  // A thread that dies fails the whole check, which would otherwise pass with its files left out.
  const died = new Promise((_, reject) => threads.forEach(({ worker }) => worker.once('error', reject)));
  try {
    await Promise.race([work(parse), died]);
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

function startThread(): Thread {
  const worker = new Worker(inPackage('dist/engine/parser-thread.js'), { execArgv: [] });
  const waiting: Thread['waiting'] = [];
  worker.on('message', (answer: Answer) => waiting.shift()?.(answer));
  return { worker, waiting, load: 0 };
}
