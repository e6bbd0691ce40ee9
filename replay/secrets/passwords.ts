import { byTime, ofType, type RunEvent } from '../../core/events.ts';
import { isFields, parseJson } from '../../core/json.ts';
import { describeElement, hasState, type Target } from '../../core/ui.ts';
import { nameFrom, type Secret, type SecretList } from './secret.ts';
import { fieldFinder, stretchesOf, textOf } from './typing.ts';

/** A field that shows its password is an ordinary one to the tree. */
const PASSWORD_LABEL =
  /^((your|enter|new|old|current|confirm|repeat|master|account|admin) )*(password|passphrase|passcode|pin)\W*$/i;
const BULLETS = /^[•●∙*]+$/;

type Field = Pick<Target, 'role' | 'name' | 'states' | 'value'>;

export function isPasswordField(field: Field | null | undefined): field is Field {
  if (!field) return false;
  return hasState(field, 'password') || (hasState(field, 'editable') && PASSWORD_LABEL.test(field.name));
}

/** Adds what was typed, set or pasted into password fields, and what they held. `shown`: the fields of the run's trees. */
export function addPasswords(
  events: readonly RunEvent[],
  shown: { t: number; field: Field }[],
  list: SecretList,
): void {
  const sorted = byTime(events);
  const stretches = stretchesOf(sorted).filter(({ typed }) => typed.some(({ target }) => isPasswordField(target)));
  for (const stretch of stretches) {
    const typed = stretch.typed.filter(({ target }) => isPasswordField(target));
    const field = typed[0]?.target as Field;
    // One text may also hold the Tab or the Enter that follows.
    const [value = ''] = /[^\t\r\n]+/.exec(textOf({ typed })) ?? [];
    list.add(passwordOf(field, value, 'typed into'));
  }

  for (const secret of passwordsInCalls(events)) list.add(secret);

  const fieldOf = fieldFinder(sorted);
  const held: Secret[] = [];
  let clipboard = '';
  for (const event of ofType(sorted, 'input')) {
    const { input, native } = event;
    if (isFields(native) && typeof native.clipboard === 'string') clipboard = native.clipboard;
    const pastes = input.kind === 'key' && /^(v|Insert)$/i.test(input.key) && input.modifiers?.length;
    const value = input.kind === 'fill' ? input.value : pastes ? clipboard : '';
    const field = value ? fieldOf(event) : undefined;
    if (isPasswordField(field)) held.push(passwordOf(field, value, 'put into'));
  }
  const targets = sorted.flatMap((event) =>
    'target' in event && isPasswordField(event.target) ? [{ t: event.t, field: event.target }] : [],
  );
  const isMidway = (t: number): boolean =>
    stretches.some(({ typed }) => t >= (typed[0]?.event.t ?? 0) && t <= (typed.at(-1)?.event.t ?? 0));
  for (const { t, field } of [...targets, ...shown]) {
    const { value = '', name } = field;
    // An empty field on a phone gives its hint as its text.
    if (!isMidway(t) && !BULLETS.test(value) && !/^[•●]+.$/.test(value) && value !== name)
      held.push(passwordOf(field, value, 'held by'));
  }
  for (const secret of held.sort((a, b) => b.value.length - a.value.length))
    if (!list.begins(secret.value)) list.add(secret);
}

/** An imported history has no inputs, but after each call it notes the element that was meant. */
function passwordsInCalls(events: readonly RunEvent[]): Secret[] {
  return ofType(events, 'tool.call').flatMap(({ id, call }): Secret[] => {
    const next = events.find((event) => event.id === id + 1);
    if (next?.type !== 'agent.note' || !next.text.includes(' type="password"')) return [];
    const args = parseJson(call.arguments);
    const value = isFields(args) ? args.text : undefined;
    return typeof value === 'string'
      ? [{ name: 'PASSWORD', value, kind: 'password', origin: 'typed into a password field' }]
      : [];
  });
}

function passwordOf(field: Field, value: string, how: string): Secret {
  const name = nameFrom(/\b(pin|passphrase|passcode)\b/i.exec(field.name)?.[0] ?? '', 'PASSWORD');
  return { name, value, kind: 'password', origin: `${how} ${describeElement(field)}` };
}
