import { jsonrepair } from 'jsonrepair';
import { z } from 'zod';
import { isFields, type Fields } from '../../../core/json.ts';
import type { Reply, ToolCall } from '../model.ts';
import type { Tool } from '../tools.ts';
import { Refusal, type Guards } from './guards.ts';

export interface Call {
  tool: Tool;
  args: unknown;
}

const NAME_KEYS = ['name', 'tool', 'action'];
const ARGUMENT_KEYS = ['arguments', 'args', 'parameters', 'input'];

/** The reply's calls. Guarded, one that was written as text counts too. */
export function callsIn(reply: Reply, step: number, guards: Guards): ToolCall[] {
  if (reply.tool_calls?.length || !guards.has('tool-schema-mismatch')) return reply.tool_calls ?? [];
  const written = /\{.*\}/s.exec(reply.content ?? '')?.[0];
  const fields = written === undefined ? undefined : mended(written);
  const nameKey = NAME_KEYS.find((key) => typeof fields?.[key] === 'string');
  if (!fields || !nameKey) return [];
  const { [nameKey]: name, ...rest } = fields;
  const args = ARGUMENT_KEYS.map((key) => rest[key]).find((each) => each !== undefined) ?? rest;
  const call = { name: String(name), arguments: typeof args === 'string' ? args : JSON.stringify(args) };
  return [{ id: `text_${step}`, type: 'function', function: call }];
}

export function readCall({ function: call }: ToolCall, tools: Tool[], guards: Guards): Call {
  if (!guards.has('tool-schema-mismatch')) {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) throw new Error(`Unknown tool "${call.name}"`);
    return { tool, args: tool.schema.parse(JSON.parse(call.arguments)) };
  }
  const tool = tools.find(({ name }) => name === plainName(call.name));
  if (!tool) throw new Refusal(`unknown tool "${call.name}". Use one of ${tools.map(({ name }) => name).join(', ')}.`);
  const fields = mended(call.arguments.trim() || '{}');
  if (!fields) throw new Refusal('the arguments are not a JSON object. Send the call again.');
  const entries = Object.entries(fields).flatMap(([written, value]) => {
    const key = plainName(written);
    const schema = Object.hasOwn(tool.schema.shape, key) && tool.schema.shape[key];
    return schema && value !== null ? [[key, converted(value, schema)]] : [];
  });
  const parsed = tool.schema.safeParse(Object.fromEntries(entries));
  if (!parsed.success) throw new Refusal(`invalid arguments.\n${z.prettifyError(parsed.error)}`);
  return { tool, args: parsed.data };
}

function plainName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/^functions\./, '');
}

function mended(json: string): Fields | undefined {
  // Closing a reply that was cut short would make up the end of its text.
  if (!/\}\s*(```)?\s*$/.test(json)) return undefined;
  try {
    const value: unknown = JSON.parse(jsonrepair(json));
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `"3"` for 3, `"true"` for true, or 42 for "42". */
function converted(value: unknown, schema: z.core.$ZodType): unknown {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
  const readings = [
    value,
    ...(typeof value === 'number' ? [String(value)] : []),
    ...(/^-?\d+(\.\d+)?$/.test(word) ? [Number(word)] : []),
    ...(word === 'true' || word === 'false' ? [word === 'true'] : []),
  ];
  return readings.find((reading) => z.safeParse(schema, reading).success) ?? value;
}
