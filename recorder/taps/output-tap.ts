import type { Readable } from 'node:stream';
import type { Secrets } from '../secrets.ts';
import type { Sink } from '../sink.ts';

const HEAD_CHARACTERS = 4 << 20;
const TAIL_CHARACTERS = 64 << 10;
/** What an event costs beyond its text, so that a flood of tiny writes reaches the limit too. */
const EVENT_CHARACTERS = 100;

/** Records a stream as it comes. Of a very long one it keeps the start, and the end, where errors are. */
export function tapOutput(source: Readable, stream: 'stdout' | 'stderr', sink: Sink, secrets: Secrets): Promise<void> {
  let spent = 0;
  let held = '';
  let skipped = 0;

  source.setEncoding('utf8').on('data', (chunk: string) => {
    const text = secrets.hide(held + chunk);
    const over = spent > HEAD_CHARACTERS;
    const cut = over ? Math.max(0, text.length - TAIL_CHARACTERS) : text.length - secrets.unfinished(text);
    held = text.slice(cut);
    if (over) skipped += cut;
    else if (cut > 0) {
      spent += cut + EVENT_CHARACTERS;
      sink.emit({ type: 'agent.output', stream, text: text.slice(0, cut) });
    }
  });
  return new Promise((resolve) => {
    source
      .on('error', () => {})
      .on('close', () => {
        if (skipped > 0) {
          const reason = `${skipped} characters lay between its first 4 MB and its last 64 KB, which are kept`;
          sink.emit({ type: 'capture.missing', what: `part of ${stream}`, reason });
        }
        if (held) sink.emit({ type: 'agent.output', stream, text: held });
        resolve();
      });
  });
}
