import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { parseSize, SIZE_HINT } from '../../core/file-size.ts';
import { Scope } from '../../recorder/process/scope.ts';
import { chooseFormat, usualName } from '../../replay/export/choose-format.ts';
import { FORMATS } from '../../replay/export/formats/list.ts';
import { prepareExport, saveExport, type PreparedExport } from '../../replay/export/prepare-export.ts';
import { subjectOf } from '../../replay/export/subject.ts';
import type { Area, AreaContext } from '../area.ts';
import type { ExportingCalls, ExportSetup } from './api.ts';

const PIECE_BYTES = 4e6;
/** A page that is closed cannot discard its own. */
const MOST_KEPT = 6;

interface Kept {
  prepared: Promise<PreparedExport>;
  stop: AbortController;
  scope: Scope;
}

export function exportingArea({ catalog }: AreaContext): Area<ExportingCalls> {
  const kept = new Map<string, Kept>();
  const discard = async (ticket: string): Promise<void> => {
    const old = kept.get(ticket);
    if (!old) return;
    kept.delete(ticket);
    old.stop.abort(new InputError('This export was stopped.'));
    await Promise.allSettled([old.prepared]);
    await old.scope.close();
  };
  const preparedFor = (ticket: string): Promise<PreparedExport> =>
    kept.get(ticket)?.prepared ?? Promise.reject(new InputError('This export is no longer kept. Preview it again.'));

  const prepare = (id: string, setup: ExportSetup): Kept => {
    const [subject, format] = [subjectOf(catalog, id), chooseFormat(setup.format)];
    const typedSize = format.fitsSize ? setup.maxSize.trim() : '';
    const maxBytes = typedSize ? parseSize(typedSize) : undefined;
    if (typedSize && maxBytes === undefined) throw new InputError(`Please ${SIZE_HINT}.`);
    const secrets = setup.secrets.split('\n').flatMap((line) => line.trim() || []);
    const [stop, scope, name] = [new AbortController(), new Scope(), usualName(subject, format)];
    const options = { format, name, secrets, pixels: setup.pixels, maxBytes, signal: stop.signal, scope };
    return { prepared: prepareExport(catalog.lab, subject, options), stop, scope };
  };
  const ticket = z.string().max(100);

  return {
    calls: {
      exportFormats: {
        input: z.object({ id: z.string() }),
        run({ id }) {
          const subject = subjectOf(catalog, id);
          return FORMATS.map((format) => {
            const { name, title, about, extensions, textOnly = false, fitsSize = false } = format;
            return { name, title, about, extensions, textOnly, fitsSize, refusal: format.refusal?.(subject) };
          });
        },
      },
      prepareExport: {
        input: z.object({
          ticket,
          id: z.string(),
          setup: z.object({ format: z.string(), secrets: z.string(), pixels: z.boolean(), maxSize: z.string() }),
        }),
        async run(input) {
          for (const old of [input.ticket, ...[...kept.keys()].slice(0, 1 - MOST_KEPT)]) void discard(old);
          const made = prepare(input.id, input.setup);
          kept.set(input.ticket, made);
          return (await made.prepared).summary;
        },
      },
      readExport: {
        input: z.object({ ticket, offset: z.int().min(0) }),
        async run({ ticket, offset }) {
          const { file } = await preparedFor(ticket);
          const piece = await buffer(fs.createReadStream(file, { start: offset, end: offset + PIECE_BYTES - 1 }));
          return { base64: piece.toString('base64') };
        },
      },
      saveExport: {
        input: z.object({ ticket, file: z.string().min(1) }),
        run: async ({ ticket, file }) => saveExport(await preparedFor(ticket), file),
      },
      discardExport: { input: z.object({ ticket }), run: ({ ticket }) => discard(ticket) },
    },
    async close() {
      await Promise.all([...kept.keys()].map(discard));
    },
  };
}
