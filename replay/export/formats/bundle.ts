import { InputError, messageOf } from '../../../core/errors.ts';
import { visible } from '../../../core/visible.ts';
import { LITTER, ZipReader } from '../../../recorder/import/zip-reader.ts';
import { unportableNames } from '../bundle/contents.ts';
import { writeToFit } from '../bundle/fit.ts';
import type { ExportFormat } from '../format.ts';

export const bundleFormat: ExportFormat = {
  name: 'zip',
  title: 'Bundle',
  about: 'All that another lab needs to play it and replay it.',
  extensions: ['.zip', '.faillab'],
  wholeCampaign: true,
  fitsSize: true,
  async write(staged, file, options) {
    for (const name of unportableNames(staged.lab).filter((each) => !LITTER.test(each)))
      options.note(`Left out the task's file ${visible(name)}: a zip cannot hold that name.`);
    (await writeToFit(staged, file, options)).forEach(options.note);
    try {
      (await ZipReader.open(file)).close();
    } catch (error) {
      throw new InputError(`No lab would import this bundle. ${messageOf(error)} Export less.`);
    }
  },
};
