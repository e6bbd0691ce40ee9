import type { ReactNode } from 'react';
import type { Part, ToolCall } from '../../../core/model.ts';
import { useBlobUrl } from '../../data/use-blob.ts';
import { LongText } from '../../parts/long-text.tsx';

export function Parts({ parts }: { parts: Part[] }): ReactNode {
  return (
    <div className="parts">
      {parts.map((part, index) => (
        <PartView key={index} part={part} />
      ))}
    </div>
  );
}

/** As the model wrote it: stray spaces and broken JSON are often the point. */
export function Call({ call }: { call: ToolCall }): ReactNode {
  return (
    <div className="call">
      <strong className="mono">{call.name === call.name.trim() ? call.name : JSON.stringify(call.name)}</strong>
      <LongText text={call.arguments} />
    </div>
  );
}

function PartView({ part }: { part: Part }): ReactNode {
  switch (part.type) {
    case 'text':
      return <LongText text={part.text} />;
    case 'image':
      return part.blob ? (
        <StoredImage key={part.blob} blob={part.blob} />
      ) : (
        <p className="muted">A linked image, which is not fetched: {part.url}</p>
      );
    case 'other':
      return <p className="muted">Content of another kind: {part.kind}</p>;
    case 'tool-call':
      return <Call call={part} />;
    case 'tool-result':
      return (
        <div className="result">
          <p className="toned" data-tone={part.isError ? 'bad' : 'muted'}>
            {part.isError ? 'Error' : 'Result'}
            {part.name && ` of ${part.name}`}
          </p>
          <Parts parts={part.content} />
        </div>
      );
  }
}

function StoredImage({ blob }: { blob: string }): ReactNode {
  const { value: url, error } = useBlobUrl(blob);
  if (error) return <p className="muted">An image that cannot be shown. {error}</p>;
  return url && <img src={url} alt="An image that the agent saw" />;
}
