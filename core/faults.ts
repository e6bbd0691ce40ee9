// A fault is something that the lab makes go wrong on purpose. A `LabFault` is a failure of the lab itself.
import { z } from 'zod';
import { DURATION_HINT, parseDuration } from './duration.ts';
import { InputError } from './errors.ts';
import { FAULT_KIND_NAMES, FAULT_KINDS, MALFORMATIONS, settingsOf, type Setting } from './faults/catalogue.ts';
import { isFields } from './json.ts';

const duration = z
  .union([z.string(), z.number()], { error: DURATION_HINT })
  .refine((written) => parseDuration(written) !== undefined, DURATION_HINT)
  .transform((written) => `${String(written).replaceAll(' ', '')}${Number.isNaN(Number(written)) ? '' : 's'}`);

function numeric(hint: string, holds: (value: number) => boolean): z.ZodType<number> {
  const read = (written: unknown): unknown => {
    const [, digits, unit] = (typeof written === 'string' && /^(\d*\.?\d+)\s*([%x]?)$/.exec(written.trim())) || [];
    return digits ? Number(digits) / (unit === '%' ? 100 : 1) : written;
  };
  return z.preprocess(read, z.number(hint).refine(holds, hint));
}

const COUNT = 'expected a whole number from 1';
const count = numeric(COUNT, (value) => Number.isInteger(value) && value >= 1);
const STATUS = 'expected an HTTP status from 400 to 599, or drop';
const status = numeric(STATUS, (value) => Number.isInteger(value) && value >= 400 && value <= 599);
const words = z.string('expected some text').trim().min(1, 'must not be empty').max(500);

const fieldsSchema = z.strictObject({
  kind: z.enum(FAULT_KIND_NAMES, `expected one of ${FAULT_KIND_NAMES.join(', ')}`),
  delay: duration.optional(),
  status: z.union([z.literal('drop'), status], STATUS).optional(),
  factor: numeric('expected a number above 0', (value) => value > 0).optional(),
  text: words.optional(),
  how: z.enum(MALFORMATIONS, `expected one of ${MALFORMATIONS.join(', ')}`).optional(),
  step: count.optional(),
  action: count.optional(),
  after: duration.optional(),
  url: words.optional(),
  for: duration.optional(),
  times: z.union([z.literal('all'), count], `${COUNT}, or all`).optional(),
  chance: numeric('expected a chance such as 0.3 or 30%', (value) => value > 0 && value <= 1).optional(),
});
export type Fault = z.infer<typeof fieldsSchema>;

const FACTORS: Partial<Record<Fault['kind'], [number, number]>> = { 'slow-cpu': [1.5, 50], scale: [0.5, 3] };

/** The fault, or what is wrong with it. */
function read(written: unknown): Fault | string {
  const short = shortFormOf(written);
  const fields = short === undefined ? written : fieldsOf(short);
  if (typeof fields === 'string') return fields;
  const named = fieldsSchema.pick({ kind: true }).loose().safeParse(fields);
  if (!named.success) return `expected a kind of fault: ${FAULT_KIND_NAMES.join(', ')}`;
  const { kind, ...given } = named.data;
  const taken = settingsOf(kind);
  const stray = Object.keys(given).find((name) => given[name] !== undefined && !taken.includes(name as Setting));
  if (stray !== undefined) return `${kind} has no setting "${stray}". It takes ${taken.join(', ')}`;
  const parsed = fieldsSchema.safeParse(fields);
  if (!parsed.success) return parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`)[0] ?? '';
  const fault = parsed.data;
  const [least, most] = FACTORS[kind] ?? [0, Infinity];
  if (fault.factor !== undefined && (fault.factor < least || fault.factor > most))
    return `factor: expected a number from ${least} to ${most}`;
  const triggers: Setting[] = ['step', 'action', 'after'];
  if (FAULT_KINDS[kind].acts === 'screen') triggers.push('url');
  const used = triggers.filter((name) => fault[name] !== undefined);
  return used.length > 1 ? `give only one of ${used.join(' and ')}` : fault;
}

/** YAML reads `slow-response: 2s`, with its space, as a map of one key. */
function shortFormOf(written: unknown): string | undefined {
  if (typeof written === 'string') return written;
  const [[key, value] = [], other] = isFields(written) ? Object.entries(written) : [];
  if (other || key === undefined || key === 'kind') return undefined;
  return typeof value === 'string' || typeof value === 'number' ? `${key}:${value}` : undefined;
}

/** `KIND[:VALUE][,SETTING=VALUE]…`. A comma belongs to a value unless `NAME=` follows it, and `\,` always does. */
function fieldsOf(written: string): Record<string, string> | string {
  const [head = '', ...rest] = written.split(/(?<!\\),\s*(?=[a-z]+\s*=)/i).map((part) => part.replaceAll('\\,', ','));
  const [, name = '', mark, value = ''] = /^([^:,]*)([:,])?(.*)$/s.exec(head) ?? [];
  const kind = FAULT_KIND_NAMES.find((each) => each === name.trim().toLowerCase());
  if (!kind) return { kind: name };
  if (mark === ',') return `write a setting as NAME=VALUE, such as ${kind},step=2`;
  const { main } = FAULT_KINDS[kind];
  if (mark && !main) return `${kind} takes no value after a colon. Write settings as in ${kind},step=2`;
  const fields: Record<string, string> = { kind, ...(mark && main && { [main.setting]: value.trim() }) };
  for (const part of rest) {
    const setting = part.slice(0, part.indexOf('=')).trim().toLowerCase();
    if (Object.hasOwn(fields, setting)) return `${setting} is given twice`;
    fields[setting] = part.slice(part.indexOf('=') + 1).trim();
  }
  return fields;
}

/** Takes a fault's short form or its fields, and gives its fields. */
export const faultSchema = z.unknown().transform((written, context): Fault => {
  const fault = read(written);
  if (typeof fault !== 'string') return fault;
  context.addIssue({ code: 'custom', message: fault });
  return z.NEVER;
});

export function parseFault(written: string): Fault {
  const fault = read(written);
  if (typeof fault === 'string') throw new InputError(`The fault "${written}" cannot be read: ${fault}.`);
  return fault;
}

/** As `--fault` takes it. */
export function formatFault(fault: Fault): string {
  const main = FAULT_KINDS[fault.kind].main?.setting;
  const parts = settingsOf(fault.kind).map((name) => {
    if (fault[name] === undefined) return '';
    return `${name === main ? ':' : `,${name}=`}${String(fault[name]).replace(/,(?=\s*[a-z]+\s*=)/gi, '\\,')}`;
  });
  return fault.kind + parts.join('');
}

/** Its main setting: a delay, a status, a factor or some text. */
export function valueOf(fault: Fault): string {
  const { main } = FAULT_KINDS[fault.kind];
  return main ? String(fault[main.setting] ?? main.usual) : '';
}

/** How many requests or calls it applies to. A model that always fails would leave nothing to see. */
export function timesOf({ kind, times, chance, for: lasts }: Fault): number {
  if (times !== undefined) return times === 'all' ? Infinity : times;
  const once = (kind === 'failed-model' || kind === 'malformed-model') && chance === undefined && lasts === undefined;
  return once ? 1 : Infinity;
}

/** Such as `responses 2s late, on requests to /api/, from step 2`. */
export function describeFault(fault: Fault): string {
  const { step, action, after, url, times, chance } = fault;
  const kind = FAULT_KINDS[fault.kind];
  const once = kind.acts === 'screen';
  return [
    kind.words(valueOf(fault)),
    url && `${once ? 'at the first request' : 'on requests'} to ${url}`,
    step && `${once || timesOf(fault) === 1 ? 'at' : 'from'} step ${step}`,
    action && `${once ? 'before' : 'from'} action ${action}`,
    after && `after ${after}`,
    fault.for && `for ${fault.for}`,
    times && (times === 'all' ? 'every time' : times === 1 ? 'once' : `${times} times`),
    chance && `with a chance of ${Number((chance * 100).toPrecision(3))}%`,
  ]
    .filter(Boolean)
    .join(', ');
}
