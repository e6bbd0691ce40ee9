import { PACKED_TYPE } from '../../core/exported-page.ts';
import { fromBase64 } from '../data/base64.ts';

function holder(id: string): HTMLScriptElement {
  const element = document.getElementById(id);
  if (!(element instanceof HTMLScriptElement)) throw new Error('Part of this file is missing. Get a whole copy.');
  return element;
}

/** What one of this page's elements holds, as it is stored. */
export function stored(id: string): Blob {
  return fromBase64(holder(id).text);
}

export async function unpacked(id: string): Promise<Blob> {
  if (holder(id).type !== PACKED_TYPE) return stored(id);
  return new Response(stored(id).stream().pipeThrough(new DecompressionStream('gzip'))).blob();
}
