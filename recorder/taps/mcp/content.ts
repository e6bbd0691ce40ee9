import type { Fields } from '../../../core/json.ts';
import type { Content } from '../../client.ts';
import { fields, items, string } from '../model/dialects/json.ts';

/** What an answer to `tools/call` holds. The protocol's own errors count as the tool's, since a model is shown both. */
export function readAnswer({ result, error }: Fields): { content: Content[]; isError: boolean } {
  if (error !== undefined && error !== null) {
    const { code, message, data } = fields(error);
    const detail = data === undefined ? '' : `\n${JSON.stringify(data)}`;
    return { content: [text(`MCP error ${JSON.stringify(code)}: ${string(message) ?? ''}${detail}`)], isError: true };
  }
  const { content, structuredContent, isError } = fields(result);
  const parts = items(content).map(readPart);
  // A server should repeat structured content as text, but need not.
  if (structuredContent !== undefined && !parts.some(({ type }) => type === 'text'))
    parts.push(text(JSON.stringify(structuredContent)));
  return { content: parts, isError: isError === true };
}

function readPart(part: Fields): Content {
  const kind = string(part.type) ?? 'unknown';
  const body = kind === 'resource' ? fields(part.resource) : part;
  const [words, mime] = [string(body.text), string(body.mimeType)];
  if (words !== undefined) return text(words);
  if (kind === 'resource_link') return text([string(part.name), string(part.uri)].filter(Boolean).join(': '));
  const data = string(body.data ?? body.blob);
  if (data === undefined || !(kind === 'image' || mime?.startsWith('image/'))) return { type: 'other', kind };
  // As bytes, so that a server's faulty base64 costs the picture and not the whole result.
  return { type: 'image', data: Buffer.from(data.replace(/^data:[^,]*,/, ''), 'base64'), mime };
}

function text(words: string): Content {
  return { type: 'text', text: words };
}
