import type { LucideIcon } from 'lucide-react';
import { createContext, type ReactNode } from 'react';
import type { Workspace } from '../data/workspace.ts';
import type { Place } from '../route.ts';

/** A file that was dropped, chosen, or named to `faillab app`. */
export interface OpenedFile {
  name: string;
  /** On the lab's machine. A browser does not tell where a dropped file lies. */
  path?: string;
  content: Blob;
}

/** One entry of the top navigation, with the pages under it. */
export interface Section {
  title: string;
  Icon: LucideIcon;
  link: string;
  /** The capital letter that goes there. */
  key: string;
  /** The page at a place of this section. It keeps its state for as long as its `key` stays the same. */
  match(place: Place): { key: string; page: ReactNode } | undefined;
  opens?: {
    /** Such as `task files`. */
    kind: string;
    /** In lower case, with no dot. */
    extensions: string[];
    /** Goes to the page that takes the file. An error is shown to the reader. */
    open(file: OpenedFile, workspace: Workspace): Promise<void> | void;
  };
}

export const SectionsContext = createContext<{ sections: Section[]; current?: Section }>({ sections: [] });
