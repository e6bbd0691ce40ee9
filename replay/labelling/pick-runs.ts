import { InputError } from '../../core/errors.ts';
import type { Catalog } from '../catalog.ts';

/** The ids of the runs that a person means by naming runs and campaigns. */
export function runsNamed(catalog: Catalog, written: readonly string[]): string[] {
  const campaigns = new Set(catalog.lab.campaignIds());
  const runs = written.flatMap(
    (name) => (campaigns.has(name) ? catalog.campaign(name)?.runs : undefined) ?? catalog.findRun(name),
  );
  return runs.map(({ id }) => id);
}

/** Labels from another machine may be of a run that this lab lacks. */
export function labelledItem(catalog: Catalog, items: ReadonlyMap<string, unknown>, written: string): string {
  return items.has(written) ? written : catalog.findRun(written).id;
}

export function checkedStep(catalog: Catalog, item: string, step: number | undefined): number | null {
  const steps = catalog.lab.runIds().includes(item) ? catalog.run(item)?.steps : undefined;
  if (step !== undefined && steps !== undefined && step > steps)
    throw new InputError(`Run ${item} has no step ${step}: its last is ${steps}. \`faillab show ${item}\` lists them.`);
  return step ?? null;
}
