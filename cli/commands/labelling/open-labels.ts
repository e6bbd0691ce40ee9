import os from 'node:os';
import { InputError } from '../../../core/errors.ts';
import type { Author, Draft, Entry } from '../../../core/labels/entry.ts';
import { ledgerOf, type Ledger } from '../../../core/labels/ledger.ts';
import { Lab, labFolder } from '../../../recorder/store/lab.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { Catalog } from '../../../replay/catalog.ts';
import type { CommonOptions } from '../../options.ts';
import { plain, say } from '../../print/terminal.ts';

export interface LabelOptions extends CommonOptions {
  as?: string;
  model?: string;
  study?: string;
}

export interface OpenLabels {
  catalog: Catalog;
  store: LabelStore;
  ledger: Ledger;
  /** Stores a draft in the caller's name, and gives the ledger with it. */
  record(this: void, draft: Draft): { entry: Entry; ledger: Ledger };
}

export function openLabels(options: LabelOptions): OpenLabels {
  const lab = new Lab(labFolder(options.dir));
  const store = new LabelStore(lab.folder);
  const { entries, problems } = store.read();
  for (const problem of problems) say(`warning: ${plain(problem)}`);
  return {
    catalog: new Catalog(lab),
    store,
    ledger: ledgerOf(entries),
    record: (draft) => ({ entry: store.record(callerOf(options), draft), ledger: ledgerOf(store.read().entries) }),
  };
}

export function callerOf({ as, model }: LabelOptions): Author {
  const annotator = model ?? as ?? (process.env.FAILLAB_ANNOTATOR?.trim() || userName());
  if (!annotator.trim()) throw new InputError(`The name after ${model === undefined ? '--as' : '--model'} is empty.`);
  return { annotator, kind: model === undefined ? 'person' : 'model' };
}

function userName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container may run as a user who has no name.
    return process.env.USER || 'anonymous';
  }
}
