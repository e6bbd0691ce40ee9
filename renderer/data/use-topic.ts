import { useEffect, useState } from 'react';
import type { Topic } from '../../server/calls.ts';
import { useWorkspace } from './workspace.ts';

/** Counts the times that a topic may have changed: a `revision` for `useLoad`. */
export function useTopic(topic: Topic): number {
  const { source } = useWorkspace();
  const [revision, setRevision] = useState(0);
  useEffect(() => source.listen(topic, () => setRevision((count) => count + 1)), [source, topic]);
  return revision;
}
