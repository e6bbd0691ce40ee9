import { useCallback } from 'react';
import type { Investigation } from '../../core/investigation.ts';
import { useLoad } from '../data/use-load.ts';
import { useTopic } from '../data/use-topic.ts';
import { useWorkspace } from '../data/workspace.ts';

/** Those about a run, newest first, as they change. */
export function useInvestigations(run: string | null): Investigation[] {
  const { source } = useWorkspace();
  const load = useCallback(async () => (run === null ? [] : source.call('investigations', { run })), [source, run]);
  return useLoad(load, useTopic('investigations')).value ?? [];
}
