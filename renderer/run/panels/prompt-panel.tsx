import { useState, type ReactNode } from 'react';
import { promptSchema, textOf, type Message } from '../../../core/model.ts';
import { useJsonBlob } from '../../data/use-load.ts';
import { LongText } from '../../parts/long-text.tsx';
import { Blank } from '../../parts/notice.tsx';
import { countOf } from '../../parts/wording.ts';
import type { PanelProps } from '../run-props.ts';
import { Parts } from './message-parts.tsx';

const PREVIEW_CHARACTERS = 240;

export function PromptPanel({ run, step }: PanelProps): ReactNode {
  if (step?.request?.prompt) return <PromptView blob={step.request.prompt} />;
  if (step?.request) return <Blank title="This prompt was not captured" />;
  return (
    <Blank title="This run has no model traffic">
      {run.mode === 'actions'
        ? 'An actions replay has no agent.'
        : 'To record prompts, have the agent use `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or `GOOGLE_GEMINI_BASE_URL`.'}
    </Blank>
  );
}

/** What came after the model's last turn is open; the history above it is folded. */
function PromptView({ blob }: { blob: string }): ReactNode {
  const { value: prompt, error } = useJsonBlob(blob, promptSchema);
  if (!prompt) return error && <Blank title="This prompt cannot be shown">{error}</Blank>;
  const { tools, replyFormat, messages } = prompt;
  const lastTurn = messages.findLastIndex(({ role }) => role === 'assistant');
  const show = (message: Message, index: number): ReactNode => (
    <Fold
      key={index}
      name={message.role}
      preview={previewOf(message)}
      open={index > lastTurn && message.role !== 'system'}
    >
      <Parts parts={message.parts} />
    </Fold>
  );
  const all = messages.map(show);
  return (
    <>
      {tools.length > 0 && (
        <Fold name={countOf(tools.length, 'tool')} preview={tools.map(({ name }) => name).join(', ')}>
          <LongText text={JSON.stringify(tools, null, 2)} />
        </Fold>
      )}
      {replyFormat && (
        <Fold name="format" preview={replyFormat.name ?? 'JSON'}>
          <LongText text={JSON.stringify(replyFormat, null, 2)} />
        </Fold>
      )}
      {lastTurn > 2 && (
        <Fold name="history" preview={countOf(lastTurn, 'earlier message')}>
          {all.slice(0, lastTurn)}
        </Fold>
      )}
      {lastTurn > 2 ? all.slice(lastTurn) : all}
    </>
  );
}

function previewOf({ parts }: Message): string {
  const others = parts.flatMap((part) =>
    part.type === 'tool-call' ? `${part.name} ${part.arguments}` : part.type === 'image' ? '(image)' : [],
  );
  return [textOf(parts), ...others].join(' ').slice(0, PREVIEW_CHARACTERS);
}

/** Its content is not drawn until it is opened: a prompt can hold hundreds of screenshots. */
function Fold(props: { name: string; preview: string; open?: boolean; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details
      className="fold"
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary className="clip">
        <strong>{props.name}</strong>
        {!open && <span className="muted">{props.preview}</span>}
      </summary>
      {open && <div>{props.children}</div>}
    </details>
  );
}
