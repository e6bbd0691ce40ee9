import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import type { IntentReading } from '../../../core/step-reading.ts';
import { useTextBlob } from '../../data/use-blob.ts';
import { LongText } from '../../parts/long-text.tsx';
import { chosenLine, type Observation } from './observation.ts';

const BLOCK_LINES = 40;
/** A block that is out of view is not laid out, where there are more than this. */
const MANY_BLOCKS = 5;

/** The text as it was given, with the line of the element that the model chose marked and in view. */
export function SeenText({ seen, intent }: { seen: Observation; intent?: IntentReading }): ReactNode {
  const text = useTextBlob(seen.blob).value ?? seen.text;
  // A device's UI dump is XML on one line.
  const lines = useMemo(() => text.split(text.startsWith('<?xml') ? /\n|(?<=>)(?=<[^/])/ : '\n'), [text]);
  const chosen = chosenLine(lines, intent);
  const marked = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const line = marked.current;
    line?.parentElement?.scrollTo({ top: line.offsetTop - line.parentElement.clientHeight / 2 });
  }, [chosen, lines]);
  const starts = lines.flatMap((_, at) => (at % BLOCK_LINES === 0 || at === chosen || at === chosen + 1 ? at : []));
  return (
    <div
      className="seen-text"
      role="group"
      aria-label="The text that the agent was given"
      tabIndex={0}
      data-scrolls
      data-long={starts.length > MANY_BLOCKS || undefined}
    >
      {starts.map((start, index) => (
        <div key={start} ref={start === chosen ? marked : undefined} data-chosen={start === chosen || undefined}>
          <LongText text={`${lines.slice(start, starts[index + 1]).join('\n')}\n`} />
          {start === chosen && <span className="tag">meant</span>}
        </div>
      ))}
    </div>
  );
}
