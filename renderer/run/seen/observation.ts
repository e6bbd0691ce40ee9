import type { EventOf, RunEvent } from '../../../core/events.ts';
import type { ContentPart, Message } from '../../../core/model.ts';
import type { IntentReading } from '../../../core/step-reading.ts';
import type { Step } from '../../../core/steps.ts';

type Image = Extract<ContentPart, { type: 'image' }>;
type Answer = EventOf<'tool.result' | 'agent.observation'>;

/** What the agent had last been shown of the screen when it took a step. */
export interface Observation {
  image?: Image;
  text: string;
  /** Where all of the text is, if this is only its start. */
  blob?: string;
  /** Where it comes from, in words. */
  origin: string;
}

/** What came after the model's last turn. A prompt may end in the start of the next one. */
export function observationIn(messages: readonly Message[]): Observation {
  const last = messages.findLastIndex(({ role }) => role !== 'assistant');
  const spoke = messages.findLastIndex(({ role }, index) => role === 'assistant' && index < last);
  const news = messages.slice(spoke + 1, last + 1);
  const own = news.filter(({ role }) => role !== 'system');
  const parts = (own.length > 0 ? own : news).flatMap(({ parts: each }) =>
    each.flatMap((part) => (part.type === 'tool-result' ? part.content : part.type === 'tool-call' ? [] : part)),
  );
  return { ...contentOf(parts), origin: 'in its prompt' };
}

export function isAnswer(event: RunEvent): event is Answer {
  return (event.type === 'tool.result' || event.type === 'agent.observation') && event.content.length > 0;
}

/** With no prompt to read, it is what a tool or the device last gave back. */
export function observationBefore(step: Step, steps: readonly Step[]): Observation | undefined {
  for (let index = step.number - 1; index >= 0; index--) {
    const answers = (steps[index] as Step).events.filter(isAnswer).filter(({ t }) => t <= step.start);
    const worded = answers.findLast(({ content }) => contentOf(content).text !== '');
    const latest = worded ?? answers.at(-1);
    if (!latest) continue;
    return {
      image: contentOf(answers.flatMap(({ content }) => content)).image,
      text: contentOf(latest.content).text,
      blob: worded?.type === 'agent.observation' ? worded.blob : undefined,
      origin: latest.type === 'tool.result' ? `the tool's result in step ${index + 1}` : latest.command,
    };
  }
  return undefined;
}

function contentOf(parts: ContentPart[]): Pick<Observation, 'image' | 'text'> {
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  return { image: parts.findLast((part) => part.type === 'image'), text: texts.join('\n').trim() };
}

/** The line that lists the element which the model chose, by the id that it gave or else by name. */
export function chosenLine(lines: readonly string[], intent: IntentReading | undefined): number {
  const ref = /^\S+ \[([^\]]+)\]/.exec(intent?.description ?? '')?.[1];
  if (ref !== undefined)
    return lines.findLastIndex((line) => [`[${ref}]`, `ref=${ref}]`].some((form) => line.includes(form)));
  const name = intent?.target?.name;
  return name ? lines.findLastIndex((line) => line.includes(`"${name}"`) || line.includes(`'${name}'`)) : -1;
}
