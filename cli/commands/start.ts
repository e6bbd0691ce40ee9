import { isValid } from '../../core/campaign.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import type { CommonOptions } from '../options.ts';
import { app } from './app.ts';

/** What `npm start` runs once all is installed: the app, after the demo if there is nothing yet to look at. */
export async function start(options: CommonOptions): Promise<void> {
  const { items, problems } = new Catalog(new Lab(labFolder(options.dir))).runs();
  if (problems.length > 0 || items.some(isValid)) return app('electron', options);
  const { demo } = await import('./demo.ts');
  return demo({ ...options, open: true });
}
