// Traffic is read field by field, and never validated whole: what a provider adds or a client gets wrong must cost
// only that field.

import { isFields, type Fields } from '../../../../core/json.ts';

export function fields(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** The objects of an array, each at its own index. */
export function items(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fields) : [];
}

export function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function number(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** A tool call's arguments as text, whether they came as text or as an object. */
export function jsonText(value: unknown): string {
  return string(value) ?? JSON.stringify(value ?? {});
}
