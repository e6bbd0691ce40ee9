import type { ReactNode } from 'react';
import { ofType, type RunEvent } from '../../../core/events.ts';
import { isFields, parseJson } from '../../../core/json.ts';
import type { Part, Prompt, ToolCall } from '../../../core/model.ts';
import type { Step } from '../../../core/steps.ts';
import { LongText } from '../../parts/long-text.tsx';
import { Blank } from '../../parts/notice.tsx';
import type { PanelProps } from '../run-props.ts';
import { usePromptEnd } from '../use-prompt.ts';
import { useReading } from '../use-reading.ts';
import { Call, Parts } from './message-parts.tsx';

type Result = Extract<Part, { type: 'tool-result' }>;

interface Exchange {
  call: ToolCall;
  /** How the call was made, where it is not the model's own tool call. */
  how?: string;
  result?: Result;
}

/** What the tools said of a step's calls reaches the model, and so the lab, in the next prompt. */
export function resultsIn(next: Prompt | undefined): Result[] {
  const messages = next?.messages ?? [];
  const latest = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return latest.flatMap(({ parts }) => parts.filter((part) => part.type === 'tool-result'));
}

export function ToolsPanel({ step, ...props }: PanelProps): ReactNode {
  const offered = usePromptEnd(step).value?.tools ?? [];
  const next = usePromptEnd(step && props.playhead.steps[step.number]).value;
  const intents = useReading(props, step)?.intents ?? [];
  if (!step) return null;
  const asked = askedOf(step, resultsIn(next));
  const written = intents.map(({ description, told }): Exchange => ({
    call: { name: description, arguments: '' },
    how: "read from the reply's text",
    result: told && { type: 'tool-result', isError: told.isError, content: [{ type: 'text', text: told.text }] },
  }));
  const answered = new Set(asked.flatMap(({ call, result }) => (result ? keyOf(call) : [])));
  // A call that reached its tool unchanged is shown once.
  const made = madeIn(step, props.events).filter(({ call }) => !answered.has(keyOf(call)));
  const exchanges = [...(asked.length > 0 || !step.request ? asked : written), ...made];
  if (exchanges.length === 0) return <Blank title="No tool was called in this step" />;
  return exchanges.map(({ call, how, result }, index) => {
    const definition = offered.find(({ name }) => name === call.name);
    const parsed = parseJson(call.arguments);
    const faults = [
      !how && offered.length > 0 && !definition && 'not among the tools offered',
      !how && call.arguments !== '' && parsed === undefined && 'its arguments are not JSON',
    ];
    return (
      <div key={index} className="tracks tool-call">
        <section aria-label={`Call ${index + 1}`}>
          <h3>Call{how && `, ${how}`}</h3>
          <Call
            call={
              isFields(parsed) && call.arguments.length > 80
                ? { ...call, arguments: JSON.stringify(parsed, null, 2) }
                : call
            }
          />
          {faults.some(Boolean) && <p className="problem">As written: {faults.filter(Boolean).join(', and ')}.</p>}
          {definition && (
            <details>
              <summary className="muted">The tool as it was offered</summary>
              <LongText text={JSON.stringify(definition, null, 2)} />
            </details>
          )}
        </section>
        <section aria-label={`Result ${index + 1}`}>
          <h3 className={result?.isError ? 'problem' : undefined}>{result?.isError ? 'Error' : 'Result'}</h3>
          {result?.content.length ? (
            <Parts parts={result.content} />
          ) : (
            <p className="muted">{result ? 'It is empty.' : 'None was recorded.'}</p>
          )}
        </section>
      </div>
    );
  });
}

function keyOf(call: ToolCall): string {
  return JSON.stringify([call.name, parseJson(call.arguments) ?? call.arguments]);
}

function askedOf({ response }: Step, results: Result[]): Exchange[] {
  return (response?.reply?.toolCalls ?? []).map((call, index) => {
    const byId = results.findLast(({ callId }) => callId !== undefined && callId === call.id);
    return { call, result: byId ?? (call.id && results[index]?.callId ? undefined : results[index]) };
  });
}

/** The calls that the lab saw being made of a tool server or a device. */
function madeIn(step: Step, events: readonly RunEvent[]): Exchange[] {
  // A result may come after the next step has begun.
  const answers = ofType(events, 'tool.result');
  return step.events.flatMap((event): Exchange[] => {
    if (event.type !== 'tool.call' && event.type !== 'agent.observation') return [];
    const answer = event.type === 'tool.call' ? answers.find(({ call }) => call === event.id) : event;
    const result = answer && ({ type: 'tool-result', isError: answer.isError, content: answer.content } as const);
    return event.type === 'tool.call'
      ? [{ call: event.call, how: 'as the tool got it', result }]
      : [{ call: { name: '$', arguments: event.command }, how: 'to the device', result }];
  });
}
