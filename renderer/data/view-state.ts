import { z } from 'zod';
import { warnOfStorage, type Database } from './database.ts';
import { Store } from './store.ts';

/** How the reader left the app. A value that is absent, or that another version stored, takes its default. */
const viewSchema = z.object({
  /** The library's address as it was left, with its filters. */
  library: z.string().catch(''),
  /** The id of the run or campaign that the list's cursor is on. */
  cursor: z.string().catch(''),
  panel: z.string().catch(''),
  panelHeight: z.number().catch(() => Math.max(120, Math.round(innerHeight * 0.25))),
  wholeRun: z.boolean().catch(false),
  /** What the agent saw, beside the screen. */
  seen: z.boolean().catch(true),
  seenAsText: z.boolean().catch(false),
  seenWidth: z.number().catch(() => Math.max(240, Math.round(innerWidth * 0.26))),
  /** The intended target and the real hit, on the pictures. */
  marks: z.boolean().catch(true),
  treeOfDom: z.boolean().catch(false),
  treeDifference: z.boolean().catch(true),
});
export type View = z.infer<typeof viewSchema>;

export class ViewState extends Store<View> {
  private readonly database: Database | undefined;

  static async restore(database: Database | undefined): Promise<ViewState> {
    const rows = (await database?.view.toArray().catch(warnOfStorage)) ?? [];
    return new ViewState(viewSchema.parse(Object.fromEntries(rows.map(({ name, value }) => [name, value]))), database);
  }

  private constructor(view: View, database: Database | undefined) {
    super(view);
    this.database = database;
  }

  override update(change: Partial<View>): void {
    super.update(change);
    this.database?.view.bulkPut(Object.entries(change).map(([name, value]) => ({ name, value }))).catch(warnOfStorage);
  }
}
