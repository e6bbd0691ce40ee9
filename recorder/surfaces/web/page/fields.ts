import type { Input } from '../../../../core/input.ts';
import { epochTime, report } from './channel.ts';
import { isEditable, isToggle, targetOf, valueOf } from './elements.ts';

export const FIELDS = 'input, textarea, select, [contenteditable]';
const MAX_VALUE = 10_000;
const MAX_FILE_BYTES = 10 << 20;

/** Each field's state when it was last accounted for, and when it was last reported. */
const accounted = new WeakMap<Element, string>();
const reported = new WeakMap<Element, string>();
const changedAt = new WeakMap<Element, number>();
const selections = new WeakMap<Element, string>();

function stateOf(field: Element): string {
  return isToggle(field) ? String(field.checked) : (valueOf(field) ?? '');
}

/** The input that would set a field as it now is. */
export function settingOf(field: Element, assigned = false): Input {
  if (isToggle(field)) return { kind: 'check', checked: field.checked };
  if (field instanceof HTMLInputElement && field.files) {
    for (const file of field.files) reportFile(file);
    return { kind: 'upload', files: [...field.files].map(({ name }) => name) };
  }
  if (!(field instanceof HTMLSelectElement))
    return { kind: 'fill', value: valueOf(field) ?? '', ...(assigned && 'value' in field && { assigned }) };
  const options = [...field.selectedOptions];
  return { kind: 'select', values: options.map(({ value }) => value), labels: options.map(({ label }) => label) };
}

/** A file that a script made exists nowhere else, and a replay will need it. */
function reportFile(file: File): void {
  if (file.size > MAX_FILE_BYTES) return;
  const reader = new FileReader();
  reader.onload = () =>
    report({
      kind: 'file',
      name: file.name,
      mime: file.type,
      base64: (reader.result as string).replace(/^data:.*?(;base64,|$)/, ''),
    });
  reader.readAsDataURL(file);
}

/** Whether the field has changed since the last call. One never seen before is held against its default. */
export function takeChange(field: Element): boolean {
  const fallback = isToggle(field) ? String(field.defaultChecked) : 'defaultValue' in field ? field.defaultValue : '';
  const before = accounted.get(field) ?? fallback;
  const now = stateOf(field);
  accounted.set(field, now);
  if (now !== before) changedAt.set(field, epochTime());
  return now !== before;
}

export function reportValue(field: Element): void {
  const [before, now] = [reported.get(field), stateOf(field)];
  reported.set(field, now);
  if (before === undefined || before === now) return;
  report({ kind: 'value', time: changedAt.get(field) ?? epochTime(), target: targetOf(field, MAX_VALUE) });
}

/** A field's selection, if it has moved since the last call. */
export function takeSelection(field: Element): [number, number] | undefined {
  if (!isEditable(field)) return undefined;
  const selection = selectionOf(field);
  const moved = selections.get(field) !== String(selection);
  selections.set(field, String(selection));
  return moved ? selection : undefined;
}

function selectionOf(field: Element): [number, number] | undefined {
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.selectionStart !== null) {
    return [field.selectionStart, field.selectionEnd ?? field.selectionStart];
  }
  // Other fields do not give offsets, so only selecting all is told from selecting nothing.
  const selected = String(getSelection()).trim();
  return selected && selected === valueOf(field)?.trim() ? [0, selected.length] : undefined;
}
