import fs from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { counted } from '../../../core/counted.ts';
import { pictureOf } from '../../../recorder/import/convert/pictures.ts';
import { trajectoryOf, type PlacePicture } from '../atif/trajectory.ts';
import type { ExportFormat, StagedExport, WriteOptions } from '../format.ts';

export const atifFormat: ExportFormat = {
  name: 'atif',
  title: 'ATIF trajectory',
  about: "The agent's messages and calls, for Harbor and other tools that read ATIF.",
  extensions: ['.atif.json', '.json'],
  textOnly: true,
  async write(staged, file, options) {
    const pictures = new Set<string | undefined>();
    await fs.promises.writeFile(
      file,
      textOf(staged, options, ({ blob, url }) => void (url ?? pictures.add(blob))),
    );
    if (pictures.size > 0) options.note('ATIF keeps pictures as files beside it. To have them, export .atif.zip.');
  },
};

export const atifZipFormat: ExportFormat = {
  name: 'atif-zip',
  title: 'ATIF with pictures',
  about: 'The same in a zip, with the pictures that the model was shown.',
  extensions: ['.atif.zip'],
  async write(staged, file, options) {
    const { blobs } = staged.lab;
    const places = new Map<string, ReturnType<PlacePicture>>();
    const text = textOf(staged, options, ({ blob }) => {
      if (blob === undefined) return undefined;
      if (!places.has(blob)) {
        const { mime } = pictureOf(blobs.get(blob) ?? Buffer.alloc(0)) ?? {};
        places.set(blob, mime ? { media_type: mime, path: `images/${places.size + 1}.${mime.slice(6)}` } : undefined);
      }
      return places.get(blob);
    });
    const zip = new yazl.ZipFile();
    zip.addBuffer(Buffer.from(text), 'trajectory.json');
    for (const [blob, place] of places)
      if (place)
        zip.addReadStreamLazy(place.path, { compress: false }, (give) =>
          give(null, Readable.from([blobs.get(blob) ?? Buffer.alloc(0)], { objectMode: false })),
        );
    zip.end();
    await pipeline(zip.outputStream, fs.createWriteStream(file), { signal: options.signal });
    const lost = [...places.values()].filter((place) => !place).length;
    if (lost > 0) options.note(`Left out ${counted(lost, 'picture')} that could not be read.`);
  },
};

function textOf({ lab, run, campaign }: StagedExport, { note }: WriteOptions, place: PlacePicture): string {
  if (campaign) note(`A trajectory is of one run. This one is of run ${run.id}.`);
  return `${JSON.stringify(trajectoryOf(run, lab.recording(run.instruction, lab.events(run.id)), place), null, 2)}\n`;
}
