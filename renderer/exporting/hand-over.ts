import type { ExportSummary } from '../../core/export.ts';
import type { FormatChoice } from '../../server/exporting/api.ts';
import { fromBase64 } from '../data/base64.ts';
import type { DataSource } from '../data/source.ts';
import { bridge } from '../data/window.ts';
import { download } from '../parts/download.ts';

/** The window asks where to save the file; a browser downloads it. Says what was done, or nothing if the user declined. */
export async function handOver(
  source: DataSource,
  ticket: string,
  { name, bytes }: ExportSummary,
  format: FormatChoice,
): Promise<string | undefined> {
  if (bridge) {
    // A dialog's filter knows only what follows the last dot.
    const extensions = [...new Set(format.extensions.map((each) => each.replace(/.*\./, '')))];
    const file = await bridge.call('choosePath', { title: 'Export', kind: 'save', start: name, extensions });
    if (file === null) return undefined;
    await source.call('saveExport', { ticket, file });
    return `Saved ${file}.`;
  }
  let content = new Blob();
  while (content.size < bytes) {
    const piece = fromBase64((await source.call('readExport', { ticket, offset: content.size })).base64);
    if (piece.size === 0) throw new Error('The file has changed. Preview it again.');
    content = new Blob([content, piece]);
  }
  download(name, content);
  return `Downloaded ${name}.`;
}
