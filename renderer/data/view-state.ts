import { z } from 'zod';
import { outcomeSchema } from '../../core/run.ts';
import { patternIdSchema } from '../../core/taxonomy.ts';
import { warnOfStorage, type Database } from './database.ts';
import { Store } from './store.ts';

/** How the reader left the app. A value that is absent, or that another version stored, takes its default. */
const viewSchema = z.object({
  text: z.string().catch(''),
  outcome: outcomeSchema.or(z.literal('')).catch(''),
  label: patternIdSchema.or(z.literal('')).catch(''),
  /** The id of the run or campaign that the list's cursor is on. */
  cursor: z.string().catch(''),
  panel: z.string().catch(''),
  panelHeight: z.number().catch(() => Math.max(120, Math.round(innerHeight * 0.26))),
  wholeRun: z.boolean().catch(false),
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
