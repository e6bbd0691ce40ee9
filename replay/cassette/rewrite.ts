import jsonc from 'jsonc-parser';
import type { Dialect, Written } from '../../recorder/taps/model/dialects/dialect.ts';
import { documentsOf, payloadsIn } from '../../recorder/taps/model/payloads.ts';
import { applyEdits, type Edit } from './edits.ts';

/** One stretch of the model's words, and where it stands in its document. */
interface Fragment {
  document: number;
  offset: number;
  length: number;
  text: string;
  /** False for arguments that are an object in the document, not a string. */
  quoted: boolean;
}

/** Edits what the model wrote, across the events of a stream, and leaves every other byte of a body as it is. */
export function rewrite(body: Buffer, dialect: Dialect, editsFor: (text: string, is: Written['is']) => Edit[]): Buffer {
  const source = body.toString();
  const documents = documentsOf(source);
  const changes = documents.map((): Edit[] => []);
  for (const { is, fragments } of textsIn(documents, dialect)) {
    const edits = editsFor(fragments.map(({ text }) => text).join(''), is);
    let start = 0;
    for (const { document, offset, length, text, quoted } of fragments) {
      const edited = applyEdits(text, edits, start);
      if (edited !== text) changes[document]?.push({ offset, length, text: quoted ? JSON.stringify(edited) : edited });
      start += text.length;
    }
  }
  if (changes.every((edits) => edits.length === 0)) return body;

  // An event's data may lie on several lines of the body, each behind a prefix of its own.
  const lineEdits: Edit[] = [];
  let cursor = 0;
  documents.forEach((document, index) => {
    const edited = applyEdits(document, changes[index] ?? []).split('\n');
    document.split('\n').forEach((line, at) => {
      const offset = source.indexOf(line, cursor);
      if (edited[at] !== line) lineEdits.push({ offset, length: line.length, text: edited[at] ?? '' });
      cursor = offset + line.length;
    });
  });
  return Buffer.from(applyEdits(source, lineEdits));
}

function textsIn(documents: string[], dialect: Dialect): { is: Written['is']; fragments: Fragment[] }[] {
  const texts = new Map<string | symbol, { is: Written['is']; fragments: Fragment[] }>();
  documents.forEach((json, document) => {
    const root = jsonc.parseTree(json);
    for (const { payload, path: base } of payloadsIn(json)) {
      for (const { path, is, fragmentOf = Symbol() } of dialect.written(payload)) {
        const node = root && jsonc.findNodeAtLocation(root, [...base, ...path]);
        if (node?.type !== 'string' && node?.type !== 'object') continue;
        const { offset, length } = node;
        const quoted = node.type === 'string';
        const text = quoted ? String(node.value) : json.slice(offset, offset + length);
        const whole = texts.get(fragmentOf) ?? { is, fragments: [] };
        whole.fragments.push({ document, offset, length, text, quoted });
        texts.set(fragmentOf, whole);
      }
    }
  });
  return [...texts.values()];
}
