import { useMemo, type ReactNode } from 'react';
import { textOf, type Message, type Part, type Prompt } from '../../../core/model.ts';
import type { Step } from '../../../core/steps.ts';
import { LongText } from '../../parts/long-text.tsx';
import { Blank } from '../../parts/notice.tsx';
import { countOf } from '../../parts/wording.ts';
import type { PanelProps } from '../run-props.ts';
import { usePrompt } from '../use-prompt.ts';
import { Fold } from './fold.tsx';
import { Parts } from './message-parts.tsx';
import { NoModel } from './no-model.tsx';
import { estimateTokens, newsOf, type Compared } from './prompt-news.ts';

const PREVIEW_CHARACTERS = 240;
/** No more of the new messages than this start open. */
const MOST_OPEN = 12;
/** A stretch of unchanged lines that is longer than this is folded. */
const CONTEXT_LINES = 3;

export function PromptPanel({ run, playhead, step }: PanelProps): ReactNode {
  const earlier = step && playhead.steps[step.number - 2];
  const { value: prompt, error } = usePrompt(step);
  const last = usePrompt(earlier);
  if (!step?.request) return <NoModel run={run} />;
  if (!step.request.prompt) return <Blank title="This prompt was not captured" />;
  if (error) return <Blank title="This prompt cannot be shown">{error}</Blank>;
  if (!prompt || (earlier?.request?.prompt && !last.value && !last.error)) return null;
  return <PromptView prompt={prompt} last={last.value} step={step} earlier={earlier} />;
}

/** What is new since the last prompt is open, and the rest is folded. */
function PromptView({
  prompt,
  last,
  step,
  earlier,
}: {
  prompt: Prompt;
  last?: Prompt;
  step: Step;
  earlier?: Step;
}): ReactNode {
  const { tools, replyFormat, maxOutputTokens } = prompt;
  const { messages, dropped, toolsAreNew } = useMemo(() => newsOf(prompt, last), [prompt, last]);
  const toolParts: Part[] = tools.length > 0 ? [{ type: 'text', text: JSON.stringify(tools) }] : [];
  const [counted, countedBefore] = [step, earlier].map((each) => each?.response?.reply?.usage?.input);
  const whole = estimateTokens([...toolParts, ...prompt.messages.flatMap(({ parts }) => parts)]);
  const fresh = estimateTokens([...(toolsAreNew ? toolParts : []), ...messages.flatMap((each) => each.fresh)]);
  const open = new Set(
    messages.filter((each) => each.fresh.length > 0 && (last ?? each.message.role !== 'system')).slice(-MOST_OPEN),
  );
  return (
    <>
      <p className="panel-summary line">
        {counted ? (
          <span>
            <strong>{countOf(counted, 'token')}</strong>, as the provider counted
            {countedBefore ? ` (${(counted - countedBefore).toLocaleString('en', { signDisplay: 'exceptZero' })})` : ''}
          </span>
        ) : (
          <span>
            <strong>About {countOf(whole, 'token')}</strong>, estimated
          </span>
        )}
        <span>
          {last ? `New since step ${earlier?.number}: about ${countOf(fresh, 'token')}, estimated` : 'All of it is new'}
        </span>
        {dropped > 0 && <span>{countOf(dropped, 'earlier message')} dropped</span>}
        {maxOutputTokens !== undefined && (
          <span className="muted">{countOf(maxOutputTokens, 'token')} kept for the reply</span>
        )}
      </p>
      {tools.length > 0 && (
        <Fold
          name={countOf(tools.length, 'tool')}
          tags={<Tags state={last && toolsAreNew ? 'changed' : undefined} parts={toolParts} />}
          preview={tools.map(({ name }) => name).join(', ')}
        >
          {() => <LongText text={JSON.stringify(tools, null, 2)} />}
        </Fold>
      )}
      {replyFormat && (
        <Fold name="format" preview={replyFormat.name ?? 'JSON'}>
          {() => <LongText text={JSON.stringify(replyFormat, null, 2)} />}
        </Fold>
      )}
      {stretchesOf(messages).map((stretch, index) => {
        const all = (): ReactNode =>
          stretch.map((each, at) => (
            <MessageView key={at} {...each} open={open.has(each)} compared={last !== undefined} />
          ));
        if (stretch.length === 1) return <div key={index}>{all()}</div>;
        const parts = stretch.flatMap(({ message }) => message.parts);
        const preview = `${countOf(stretch.length, 'message')} that the last prompt had too`;
        return (
          <Fold key={index} name="history" tags={<Tags parts={parts} />} preview={preview}>
            {all}
          </Fold>
        );
      })}
    </>
  );
}

/** Unchanged messages that follow one another go together. */
function stretchesOf(messages: Compared[]): Compared[][] {
  const stretches: Compared[][] = [];
  for (const each of messages) {
    const last = stretches.at(-1);
    if (each.state === 'same' && last?.[0]?.state === 'same') last.push(each);
    else stretches.push([each]);
  }
  return stretches;
}

function Tags({ state, parts }: { state?: Compared['state']; parts: Part[] }): ReactNode {
  return (
    <>
      {state && state !== 'same' && (
        <span className="tag" data-tone="good">
          {state}
        </span>
      )}
      <span className="tag" title="Estimated from its length">
        ≈ {countOf(estimateTokens(parts), 'token')}
      </span>
    </>
  );
}

function MessageView({
  message,
  state,
  lines,
  open,
  compared,
}: Compared & { open: boolean; compared: boolean }): ReactNode {
  const tags = <Tags state={compared ? state : undefined} parts={message.parts} />;
  return (
    <Fold name={message.role} tags={tags} preview={previewOf(message)} open={open}>
      {() => (
        <>
          {lines && <LineChanges lines={lines} />}
          <Parts parts={lines ? message.parts.filter(({ type }) => type !== 'text') : message.parts} />
        </>
      )}
    </Fold>
  );
}

function LineChanges({ lines }: { lines: NonNullable<Compared['lines']> }): ReactNode {
  return (
    <div className="line-changes">
      {lines.map(({ text, count, isNew }, index) => {
        const content = <LongText key={index} text={text} />;
        if (isNew) {
          return (
            <ins key={index} className="new-lines">
              {content}
            </ins>
          );
        }
        if (count <= CONTEXT_LINES) return content;
        return (
          <details key={index}>
            <summary className="muted">{countOf(count, 'unchanged line')}</summary>
            {content}
          </details>
        );
      })}
    </div>
  );
}

function previewOf({ parts }: Message): string {
  const others = parts.flatMap((part) =>
    part.type === 'tool-call' ? `${part.name} ${part.arguments}` : part.type === 'image' ? '(image)' : [],
  );
  return [textOf(parts), ...others].join(' ').slice(0, PREVIEW_CHARACTERS);
}
