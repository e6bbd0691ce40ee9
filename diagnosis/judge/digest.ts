import { describeAction, summarizeAction } from '../../core/actions.ts';
import { ofType, type RunEvent } from '../../core/events.ts';
import { textOf, type Part } from '../../core/model.ts';
import type { Recording } from '../../core/recording.ts';
import type { Step } from '../../core/steps.ts';
import { describeElement, type UiNode } from '../../core/ui.ts';
import { newsIn } from '../align/told.ts';
import { describePoint } from '../wording.ts';

/** Both tracks of a step, in words of bounded length. */
export interface StepDigest {
  step: number;
  shown?: string;
  replied?: string;
  inputs?: string;
  happened?: string;
  told?: string;
  screenAfter?: string;
}

const MAX_LISTED = 40;

export function digestOf(step: Step, next: Step | undefined, recording: Recording): StepDigest {
  const news = (of: Step | undefined): Part[] =>
    newsIn((of?.request && recording.prompt(of.request)?.messages) ?? []).flatMap(({ parts }) => parts);
  const { reply, error } = step.response ?? {};
  const calls = reply?.toolCalls.length ? reply.toolCalls : ofType(step.events, 'tool.call').map(({ call }) => call);
  const results = news(next).filter(({ type }) => type === 'tool-result');
  const told = results.length > 0 ? results : ofType(step.events, 'tool.result').flatMap(({ content }) => content);
  const tree = step.after && recording.tree(step.after);
  const field = (texts: (string | undefined)[], limit: number): string | undefined =>
    ends(texts.filter(Boolean).slice(0, MAX_LISTED).join('; '), limit) || undefined;
  return {
    step: step.number,
    shown: field(news(step).map(describePart), 700),
    replied: field(
      [error && `error: ${error}`, reply?.text, ...calls.map((call) => `${call.name} ${call.arguments}`)],
      400,
    ),
    inputs:
      field(
        step.actions.map((action) => {
          const { point, delta } = action;
          const place = delta ? ` by ${describePoint(delta)}` : point ? ` at ${describePoint(point)}` : '';
          return describeAction(summarizeAction(action)) + place;
        }),
        300,
      ) ?? 'none',
    happened: field(step.events.map(describeEvent), 200),
    told: field(told.map(describePart), 200),
    screenAfter:
      step.number > 1 && step.after === step.before
        ? 'unchanged'
        : field([step.after?.title, ...(tree ? namesIn(tree) : [])], 500),
  };
}

/** A text on one line, with its middle cut out if it is too long. */
export function ends(text: string, limit: number): string {
  const tidy = (part: string): string => part.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
  if (text.length <= limit) return tidy(text);
  const tail = Math.floor(limit / 3);
  return `${tidy(text.slice(0, limit - tail - 1))}…${tidy(text.slice(-tail))}`;
}

function describePart(part: Part): string {
  if (part.type === 'image') return part.width ? `(a picture, ${part.width}×${part.height})` : '(a picture)';
  if (part.type !== 'tool-result') return textOf([part]);
  return `${part.isError ? 'error: ' : ''}${part.content.map(describePart).join(' ')}`;
}

function describeEvent(event: RunEvent): string | undefined {
  if (event.type === 'dialog') return `${event.kind} dialog ${event.change}: ${event.message}`;
  if (event.type === 'window') return `window ${event.window} ${event.change}`;
  if (event.type === 'navigation' && event.phase === 'commit') return `went to ${event.location}`;
  return event.type === 'app.exit' ? 'the app exited' : undefined;
}

function namesIn(root: UiNode): string[] {
  const names: string[] = [];
  const waiting = (root.children ?? []).toReversed();
  for (let node; names.length < MAX_LISTED && (node = waiting.pop());) {
    const states = node.states?.filter((state) => state !== 'interactive' && state !== 'editable') ?? [];
    const details = [...states, ...(node.value ? [`value ${node.value}`] : [])];
    if (node.name || node.value) names.push(describeElement(node) + (details.length ? ` (${details.join(', ')})` : ''));
    for (const child of (node.children ?? []).toReversed()) waiting.push(child);
  }
  return names;
}
