import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { isFields } from '../../core/json.ts';

/** Says how a value breaks a JSON Schema; undefined if it does not, or if the schema itself is unusable. */
export function violationOf(value: unknown, schema: unknown, { allowMissing = false } = {}): string | undefined {
  if (!isFields(schema)) return undefined;
  let errors: OutputUnit[];
  try {
    // A copy, since the validator writes into its schema.
    const copy = JSON.parse(JSON.stringify(schema), (_, part: unknown) => standard(part, allowMissing)) as Schema;
    errors = new Validator(copy, '2020-12', false).validate(value).errors;
  } catch {
    return undefined;
  }
  // Of the branches of a union, the one that got furthest is the one that was meant.
  const depth = ({ instanceLocation, keyword }: OutputUnit): number =>
    keyword === 'false'
      ? 0
      : instanceLocation.split('/').length + (/^(anyOf|oneOf|allOf|\$ref|properties|items)$/.test(keyword) ? 0 : 0.5);
  const [error] = errors.toSorted((a, b) => depth(b) - depth(a));
  if (!error) return undefined;
  const place = error.instanceLocation.slice(2).replaceAll('/', '.');
  const fault = error.error
    .replace(/^Instance /, '')
    .replace(/\. Expected/, ', expected')
    .replace(/\.$/, '');
  return place ? `${place}: ${fault}` : fault;
}

/** Gemini writes types in capitals, and marks a nullable one apart. */
function standard(part: unknown, allowMissing: boolean): unknown {
  if (!isFields(part)) return part;
  if (typeof part.type === 'string') {
    const type = part.type.toLowerCase();
    part.type = part.nullable === true ? [type, 'null'] : type;
  }
  if (allowMissing && Array.isArray(part.required)) delete part.required;
  return part;
}
