import type { ContentPart, Message, Part, Prompt, ToolCall, ToolDefinition } from '../../../../core/model.ts';
import { contentOf, roleOf, stopOf, usageOf, type Dialect, type RequestContext, type Written } from './dialect.ts';
import { imageAt, inlineImage } from './image.ts';
import { isFields, type Fields } from '../../../../core/json.ts';
import { fields, items, jsonText, number, string } from './json.ts';

const ENDPOINT = /([^/]+):(generateContent|streamGenerateContent)$/;
const STOPS = {
  STOP: 'end',
  MAX_TOKENS: 'length',
  SAFETY: 'refusal',
  RECITATION: 'refusal',
  BLOCKLIST: 'refusal',
  PROHIBITED_CONTENT: 'refusal',
  SPII: 'refusal',
} as const;

export const gemini: Dialect = {
  name: 'gemini',
  endpoint: ENDPOINT,

  readRequest(raw, context) {
    const [, model, method] = ENDPOINT.exec(context.path) ?? [];
    const body = camel(raw);
    const config = camel(body.generationConfig);
    const system = body.systemInstruction ? [{ ...fields(body.systemInstruction), role: 'system' }] : [];
    const schema = config.responseJsonSchema ?? toJsonSchema(config.responseSchema);
    const prompt: Prompt = {
      tools: items(listed(body.tools)).flatMap(readTools),
      replyFormat: schema || config.responseMimeType === 'application/json' ? { schema } : undefined,
      maxOutputTokens: number(config.maxOutputTokens),
      messages: [...system, ...items(listed(body.contents))].map(({ role, parts }: Fields): Message => {
        return { role: roleOf(role), parts: contentOf(listed(parts), (part) => readPart(camel(part), context)) };
      }),
    };
    return { model, stream: method === 'streamGenerateContent', prompt };
  },

  readReply(payloads) {
    const candidates = payloads.flatMap((payload) => items(payload.candidates).filter(({ index }) => !index));
    const parts = candidates.flatMap(partsOf);
    const words = (thought: boolean): string =>
      parts.map((part) => (Boolean(part.thought) === thought ? (string(part.text) ?? '') : '')).join('');
    const toolCalls = parts.flatMap(({ functionCall }) => (isFields(functionCall) ? [readCall(functionCall)] : []));
    const finish = candidates.findLast((candidate) => candidate.finishReason)?.finishReason;
    const usage = fields(payloads.findLast((payload) => payload.usageMetadata)?.usageMetadata);
    const blocked = payloads.some((payload) => fields(payload.promptFeedback).blockReason);
    return {
      reply: {
        text: words(false),
        reasoning: words(true) || undefined,
        toolCalls,
        stop: blocked ? 'refusal' : stopOf(finish, STOPS, toolCalls.length > 0),
        usage: usageOf([usage.promptTokenCount], [usage.candidatesTokenCount, usage.thoughtsTokenCount]),
      },
    };
  },

  written: (payload) =>
    items(payload.candidates).flatMap((candidate, at) =>
      partsOf(candidate).flatMap((part, position): Written[] => {
        const path = ['candidates', at, 'content', 'parts', position];
        if (part.functionCall) return [{ path: [...path, 'functionCall', 'args'], is: 'arguments' }];
        const fragmentOf = `${number(candidate.index) ?? 0}`;
        return part.thought ? [] : [{ path: [...path, 'text'], is: 'text', fragmentOf }];
      }),
    ),
};

/** The API takes its field names in either case. */
function camel(value: unknown): Fields {
  const rename = (key: string): string => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields(value)).map(([key, inner]) => [rename(key), inner]));
}

/** It also takes one object in place of a list. */
function listed(value: unknown): unknown {
  return isFields(value) ? [value] : value;
}

function partsOf(candidate: Fields): Fields[] {
  return items(fields(candidate.content).parts);
}

function readTools(tool: Fields): ToolDefinition[] {
  return Object.entries(camel(tool)).flatMap(([kind, settings]): ToolDefinition[] => {
    if (kind !== 'functionDeclarations') return [{ name: kind, builtin: fields(settings) }];
    return items(settings)
      .map(camel)
      .map((declared) => ({
        name: string(declared.name) ?? '',
        description: string(declared.description),
        parameters: declared.parametersJsonSchema ?? toJsonSchema(declared.parameters),
      }));
  });
}

/** Gemini's own schemas write types in capitals, counts as strings, and null as `nullable`. */
function toJsonSchema(schema: unknown): unknown {
  if (!isFields(schema)) return schema;
  const { type, nullable, ...rest } = camel(schema);
  const converted = Object.entries(rest).map(([key, value]): [string, unknown] => {
    if (key === 'items') return [key, toJsonSchema(value)];
    if (key === 'anyOf') return [key, items(value).map(toJsonSchema)];
    if (/^(min|max)[A-Z]/.test(key)) return [key, Number(value)];
    if (key !== 'properties') return [key, value];
    return [key, Object.fromEntries(Object.entries(fields(value)).map(([name, each]) => [name, toJsonSchema(each)]))];
  });
  const name = type === 'TYPE_UNSPECIFIED' ? undefined : string(type)?.toLowerCase();
  return { type: name && nullable ? [name, 'null'] : name, ...Object.fromEntries(converted) };
}

function readCall(call: Fields): ToolCall {
  return { id: string(call.id), name: string(call.name) ?? '', arguments: jsonText(call.args) };
}

function readPart(part: Fields, context: RequestContext): Part {
  if (isFields(part.functionCall)) return { type: 'tool-call', ...readCall(part.functionCall) };
  if (!isFields(part.functionResponse)) return readContent(part, context);
  const { id, name, response, parts } = part.functionResponse;
  const attached = items(parts).map((inner) => readContent(camel(inner), context));
  return {
    type: 'tool-result',
    callId: string(id),
    name: string(name),
    isError: Boolean(fields(response).error) || undefined,
    content: [{ type: 'text', text: jsonText(response) }, ...attached],
  };
}

function readContent(part: Fields, context: RequestContext): ContentPart {
  if (typeof part.text === 'string')
    return part.thought ? { type: 'other', kind: 'thinking' } : { type: 'text', text: part.text };
  const { mimeType, data, fileUri } = camel(part.inlineData ?? part.fileData);
  const kind = string(mimeType) ?? Object.keys(part)[0] ?? 'unknown';
  if (!kind.startsWith('image/')) return { type: 'other', kind };
  return part.inlineData ? inlineImage(data, kind, context) : imageAt(fileUri, context);
}
