import type { ReactNode } from 'react';
import { formatDuration } from '../../../core/duration.ts';
import type { EventOf } from '../../../core/events.ts';
import { useTextBlob } from '../../data/use-blob.ts';
import { LongText } from '../../parts/long-text.tsx';
import { Blank } from '../../parts/notice.tsx';
import type { PanelProps } from '../run-props.ts';
import { Fold } from './fold.tsx';
import { Call } from './message-parts.tsx';
import { NoModel } from './no-model.tsx';

export function ReplyPanel({ run, step }: PanelProps): ReactNode {
  if (!step?.request) return <NoModel run={run} />;
  const { request, response } = step;
  if (!response) return <Blank title="The run ended before the model replied" />;
  const { status, firstByteMs, reply, body } = response;
  return (
    <>
      <p className="panel-summary line">
        <span>{describeCall(request, response)}</span>
        <span className="muted">HTTP {status}</span>
        {firstByteMs !== undefined && <span className="muted">first byte after {formatDuration(firstByteMs)}</span>}
        {reply?.stop && <span className="muted">stop reason: {reply.stop}</span>}
      </p>
      <div className="panel-body">
        <Reply response={response} whole />
      </div>
      {body && (
        <Fold name="body" preview="as it was sent">
          {() => <Body blob={body} />}
        </Fold>
      )}
    </>
  );
}

function Body({ blob }: { blob: string }): ReactNode {
  const { value, error } = useTextBlob(blob);
  return <LongText text={error ?? value ?? ''} />;
}

export function describeCall(
  request: EventOf<'model.request'>,
  response: EventOf<'model.response'> | undefined,
): string {
  const usage = response?.reply?.usage;
  return [
    request.model ?? request.dialect,
    response && { upstream: '', cassette: 'from the cassette', lab: 'answered by the lab' }[response.source],
    response && formatDuration(Math.max(0, response.t - request.t)),
    usage && usage.input + usage.output > 0 && `${usage.input} tokens in, ${usage.output} out`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Reply({ response, whole }: { response: EventOf<'model.response'>; whole?: boolean }): ReactNode {
  const { reply, status, error, cutOffBy } = response;
  const problems = [
    status >= 400 && `HTTP ${status}`,
    error,
    cutOffBy && `The ${cutOffBy === 'agent' ? 'agent' : 'provider'} hung up before the reply was whole.`,
    reply?.stop === 'length' && 'The reply was cut off at its length limit.',
    reply?.stop === 'refusal' && 'The model refused.',
  ].filter(Boolean);
  return (
    <div className="parts">
      {problems.length > 0 && (
        <pre className="toned" data-tone="bad">
          {problems.join('\n')}
        </pre>
      )}
      {reply?.reasoning && (
        <details open={whole}>
          <summary className="muted">Reasoning</summary>
          <LongText text={reply.reasoning} />
        </details>
      )}
      {reply?.text && <LongText text={reply.text} />}
      {reply?.toolCalls.map((call, index) => (
        <Call key={index} call={call} />
      ))}
    </div>
  );
}
