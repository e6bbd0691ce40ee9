import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useField } from '../data/store.ts';
import { toast } from '../parts/toast.tsx';
import type { ReaderLabels } from './reader-labels.ts';

/** Shown once the reader has given a label. */
export function DownloadLabels({ reader, name }: { reader: ReaderLabels; name: string }): ReactNode {
  const [entries, atRisk] = [useField(reader, 'entries'), useField(reader, 'atRisk')];
  if (entries.length === 0) return null;
  const save = (): void => {
    reader.download(name);
    toast({ text: `To add them to a lab: \`faillab labels import ${name}\`` });
  };
  return (
    <>
      {atRisk && (
        <span className="tag" data-tone="warn" role="status">
          This browser cannot keep your labels
        </span>
      )}
      <button className="control primary" onClick={save}>
        <Download />
        Download your labels
      </button>
    </>
  );
}
