import type { Box, Target, UiState } from '../../../core/ui.ts';
import { findElement, wordsIn, type Element } from './dom.ts';

const LONGEST_NAME = 120;
const TAG_ROLES: Record<string, string | undefined> = {
  a: 'link',
  button: 'button',
  canvas: 'canvas',
  img: 'img',
  li: 'listitem',
  option: 'option',
  select: 'combobox',
  td: 'cell',
  textarea: 'textbox',
};
const INPUT_ROLES: Record<string, string | undefined> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** The element that a snapshot marks as a call's target. Its role and name follow the common rules, with no styles to go by. */
export function markedTarget(root: Element, callId: string, box: Box): Target | undefined {
  const isMarked = ({ attributes }: Element): boolean => ['', callId].includes(attributes.__playwright_target__ ?? '-');
  const [element, ...outer] = findElement(root, isMarked) ?? [];
  if (!element) return undefined;
  const { tag, attributes } = element;
  const { id, type = '' } = attributes;
  const role = attributes.role ?? (tag === 'input' ? (INPUT_ROLES[type] ?? 'textbox') : (TAG_ROLES[tag] ?? 'generic'));
  const find = (fits: (other: Element['attributes']) => boolean): Element | undefined =>
    findElement(root, (other) => fits(other.attributes))?.[0];
  const isField = /^(input|select|textarea)$/.test(tag);
  const label = (id && find((other) => other.for === id)) || outer.find((each) => each.tag === 'label');
  const labelledBy = attributes['aria-labelledby'];
  const name =
    (labelledBy && wordsIn(find((other) => other.id === labelledBy))) ||
    attributes['aria-label'] ||
    wordsIn(isField ? label : element) ||
    (role === 'button' && attributes.value) ||
    (attributes.alt ?? attributes.placeholder ?? attributes.title ?? '');
  const holds: Partial<Record<UiState, boolean>> = {
    interactive: isField || tag === 'a' || tag === 'button',
    editable: /^(textbox|searchbox|spinbutton)$/.test(role) || 'contenteditable' in attributes,
    password: type === 'password',
    disabled: 'disabled' in attributes,
  };
  const states = (Object.keys(holds) as UiState[]).filter((state) => holds[state]);
  return { role, name: name.slice(0, LONGEST_NAME), box, id, states };
}
