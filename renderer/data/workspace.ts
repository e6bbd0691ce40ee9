import { createContext, useContext } from 'react';
import { openDatabase } from './database.ts';
import { JobList } from './job-list.ts';
import { RunIndex } from './run-index.ts';
import type { DataSource } from './source.ts';
import { useField } from './store.ts';
import { ViewState, type View } from './view-state.ts';

/** One lab, open in this window. */
export interface Workspace {
  folder: string;
  source: DataSource;
  index: RunIndex;
  jobs: JobList;
  view: ViewState;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export async function openWorkspace(source: DataSource): Promise<Workspace> {
  const { folder } = await source.lab();
  const database = await openDatabase(folder);
  return {
    folder,
    source,
    jobs: new JobList(source),
    index: new RunIndex(source, database),
    view: await ViewState.restore(database),
  };
}

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error('No lab is open.');
  return workspace;
}

/** Like `useState`, and remembered. */
export function useView<K extends keyof View>(name: K): [View[K], (value: View[K]) => void] {
  const { view } = useWorkspace();
  return [useField(view, name), (value) => view.update({ [name]: value })];
}
