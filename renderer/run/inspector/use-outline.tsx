import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { EventOf, RunEvent } from '../../../core/events.ts';
import { uiNodeSchema } from '../../../core/ui.ts';
import { useJsonBlob } from '../../data/use-blob.ts';
import type { Loaded } from '../../data/use-load.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { uiOutline, type OutlineNode } from '../../snapshot/outline.ts';
import { Stage } from '../picture/stage.tsx';

type Snapshot = EventOf<'snapshot'>;

const NOTHING: OutlineNode[] = [];

/** A snapshot's UI tree or DOM. `stage` must be rendered: a DOM is rebuilt in it, out of sight, to learn its boxes. */
export function useOutline(
  events: readonly RunEvent[],
  snapshot: Snapshot | undefined,
  ofDom: boolean,
): Loaded<OutlineNode[]> & { stage?: ReactNode } {
  const { source } = useWorkspace();
  const tree = useJsonBlob(ofDom ? undefined : snapshot?.tree, uiNodeSchema);
  const ui = useMemo(() => tree.value && uiOutline(tree.value), [tree.value]);
  const [stage, setStage] = useState<HTMLElement>();
  const [dom, setDom] = useState<Loaded<OutlineNode[]> & { snapshot?: Snapshot }>({});
  const page = ofDom && snapshot?.document !== undefined ? snapshot : undefined;

  useEffect(() => {
    if (!page || !stage?.ownerDocument.defaultView) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    import('../../snapshot/rebuild.ts')
      .then(({ rebuild }) => rebuild({ source, events, snapshot: page, stage, signal }))
      .then((built) => {
        try {
          setDom({ snapshot: page, value: built.outline() });
        } finally {
          built.dispose();
        }
      })
      .catch((error: unknown) => signal.aborted || setDom({ snapshot: page, error: messageOf(error) }));
    return () => leaving.abort();
  }, [source, events, page, stage]);

  if (!page) return !ofDom && snapshot?.tree ? { value: ui, error: tree.error } : { value: NOTHING };
  return {
    ...(dom.snapshot === page && dom),
    stage: <Stage title="Page being measured" size={page.viewport} onReady={setStage} />,
  };
}
