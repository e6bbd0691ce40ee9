import { Check, CloudOff, Tags, type LucideProps } from 'lucide-react';
import { forwardRef, type ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { toJsonLines } from '../../core/labels/entry.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { download } from '../parts/download.ts';
import { Notice, withCode } from '../parts/notice.tsx';
import { useOutbox } from './outbox.ts';

/** The section's icon, which shows when labels are stuck. Being on every page, it also starts the outbox at launch. */
export const LabellingIcon = forwardRef<SVGSVGElement, Omit<LucideProps, 'ref'>>(function LabellingIcon(props, ref) {
  const Icon = useField(useOutbox(), 'problem') === undefined ? Tags : CloudOff;
  return <Icon ref={ref} {...props} />;
});

export function SavedMark(): ReactNode {
  const outbox = useOutbox();
  const [made, waiting] = [useField(outbox, 'made'), useField(outbox, 'waiting')];
  return (
    <span className="line" role="status" aria-label="Saving">
      {waiting.length > 0 && `${counted(waiting.length, 'change')} to save`}
      {waiting.length === 0 && made.length > 0 && (
        <>
          <Check /> All saved
        </>
      )}
    </span>
  );
}

export function OutboxNotice(): ReactNode {
  const outbox = useOutbox();
  const [waiting, unkept, problem] = [
    useField(outbox, 'waiting'),
    useField(outbox, 'unkept'),
    useField(outbox, 'problem'),
  ];
  // The page says so itself when the lab is away.
  const lost = useField(useWorkspace().index, 'lost');
  if (problem === undefined || waiting.length === 0) return null;
  const changes = counted(waiting.length, 'change');
  return (
    <Notice tone={unkept.length > 0 ? 'bad' : 'warn'}>
      <p>
        {unkept.length > 0
          ? `Only this page holds ${changes}: the browser has not stored them. Keep it open, or download them.`
          : `This browser is keeping ${changes} until the lab can save them.`}{' '}
        {!lost && <span className="muted">{withCode(problem)}</span>}{' '}
        <button className="link" onClick={() => download('unsaved-labels.jsonl', new Blob([toJsonLines(waiting)]))}>
          Download a copy to import
        </button>
      </p>
    </Notice>
  );
}
