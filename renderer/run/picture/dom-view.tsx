import { useEffect, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { EventOf, RunEvent } from '../../../core/events.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { Blank } from '../../parts/notice.tsx';
import { countOf } from '../../parts/wording.ts';
import type { Rebuilt } from '../../snapshot/rebuild.ts';
import { Fit } from './fit.tsx';
import { Stage } from './stage.tsx';

interface Props {
  events: RunEvent[];
  snapshot: EventOf<'snapshot'>;
  /** Drawn over the page, for as long as it is scrolled as it was recorded. */
  children: ReactNode;
}

/** A recorded page, rebuilt. It takes no clicks or keys; the wheel scrolls it. */
export function DomView({ events, snapshot, children }: Props): ReactNode {
  const { source } = useWorkspace();
  const [stage, setStage] = useState<HTMLElement>();
  const [result, setResult] = useState<{ snapshot: unknown; page?: Rebuilt; error?: string; scrolled?: boolean }>();
  const shown = useRef<Rebuilt>(undefined);

  useEffect(() => {
    if (!stage) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    import('../../snapshot/rebuild.ts')
      .then(({ rebuild }) => rebuild({ source, events, snapshot, stage, signal }))
      .then(
        (page) => {
          // The last page stays up until this one is ready, so that Before and After can be flicked between.
          shown.current?.dispose();
          shown.current = page;
          setResult({ snapshot, page });
        },
        (error: unknown) => signal.aborted || setResult({ snapshot, error: messageOf(error) }),
      );
    return () => leaving.abort();
  }, [source, events, snapshot, stage]);
  useEffect(() => () => shown.current?.dispose(), []);

  const current = result?.snapshot === snapshot ? result : undefined;
  const missing = current?.page?.missing ?? [];
  return (
    <>
      {current?.error && <Blank title="This snapshot cannot be rebuilt">{current.error}</Blank>}
      <div
        style={{ display: current?.error ? 'none' : 'contents' }}
        aria-busy={!current}
        onWheel={({ deltaX, deltaY }) =>
          current && setResult({ ...current, scrolled: current.page?.scrollBy(deltaX, deltaY) })
        }
      >
        <Fit size={snapshot.viewport}>
          <Stage title="Recorded page" size={snapshot.viewport} onReady={setStage} />
          {!current?.scrolled && children}
        </Fit>
      </div>
      {missing.length > 0 && (
        <p className="picture-note" title={missing.join('\n')}>
          Shown without {countOf(missing.length, 'file')} that the recording lacks
        </p>
      )}
    </>
  );
}
