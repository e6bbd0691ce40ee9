import type { ReactNode } from 'react';
import { formatDuration } from '../../../core/duration.ts';
import type { EventOf, RunEvent } from '../../../core/events.ts';
import { promptSchema } from '../../../core/model.ts';
import type { Run } from '../../../core/run.ts';
import type { Step } from '../../../core/steps.ts';
import { useJsonBlob } from '../../data/use-load.ts';
import { LongText } from '../../parts/long-text.tsx';
import { CLAIMS, describeExit } from '../verdict.tsx';
import { EvidenceTag } from './evidence-tag.tsx';
import { Call, Parts } from './message-parts.tsx';

interface Props {
  run: Run;
  step: Step;
  next: Step | undefined;
  evidence: number[];
}

export function AgentTrack({ run, step, next, evidence }: Props): ReactNode {
  const { request, response } = step;
  return (
    <section aria-label="Agent track">
      <h3>Agent: what it asked and heard</h3>
      {request && (
        <div>
          <p className="line muted">
            <span className="clip">{describeCall(request, response)}</span>
            {(evidence.includes(request.id) || evidence.includes(response?.id ?? NaN)) && <EvidenceTag />}
          </p>
          {response ? <Reply response={response} /> : <p>The run ended before the model replied.</p>}
        </div>
      )}
      {next?.request?.prompt && <Results prompt={next.request.prompt} />}
      {run.modelCalls === 0 && !step.events.some(({ type }) => type === 'tool.call') && (
        <p className="muted">
          {run.mode === 'actions'
            ? 'There is no agent in this replay: the lab sent the recorded inputs.'
            : 'No model traffic was recorded, so each action is a step.'}
        </p>
      )}
      {step.events.map((event) => {
        const content = contentOf(event, run);
        return content && <div key={event.id}>{content}</div>;
      })}
    </section>
  );
}

function describeCall(request: EventOf<'model.request'>, response: EventOf<'model.response'> | undefined): string {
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

function Reply({ response }: { response: EventOf<'model.response'> }): ReactNode {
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
        <details>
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

/** What the tools said of this step's calls reaches the model, and so the lab, in the next prompt. */
function Results({ prompt }: { prompt: string }): ReactNode {
  const messages = useJsonBlob(prompt, promptSchema).value?.messages ?? [];
  const latest = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = latest.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool-result'));
  return results.length > 0 && <Parts parts={results} />;
}

function contentOf(event: RunEvent, run: Run): ReactNode {
  switch (event.type) {
    case 'tool.call':
      return <Call call={event.call} />;
    case 'tool.result':
      return <Parts parts={[{ type: 'tool-result', isError: event.isError, content: event.content }]} />;
    case 'agent.observation':
      return (
        <details open={event.isError || event.content.some(({ type }) => type === 'image')}>
          <summary className="mono clip">{event.command}</summary>
          <Parts parts={[{ type: 'tool-result', isError: event.isError, content: event.content }]} />
        </details>
      );
    case 'agent.note':
      return <LongText text={`Note: ${event.text}`} />;
    case 'agent.claim':
      return <LongText text={[CLAIMS[event.success ? 'success' : 'failure'], event.text].filter(Boolean).join(': ')} />;
    case 'agent.exit':
      return run.mode !== 'actions' && <p className="muted">{describeExit(run)}.</p>;
    default:
      return null;
  }
}
