import type { Input } from '../../../../core/input.ts';
import type { PageFile } from './reports.ts';

/** Does to an element what a recorded script did. */
export function perform(input: Input, element: Element, files: PageFile[]): void {
  const field = element as HTMLInputElement;
  switch (input.kind) {
    case 'activate':
      if (element instanceof HTMLElement) element.click();
      else element.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
      return;
    case 'submit':
      // From the prototype, since a field named "submit" hides a form's own method.
      return HTMLFormElement.prototype[input.direct ? 'submit' : 'requestSubmit'].call(element);
    case 'fill':
      if (field.isContentEditable) field.innerText = input.value;
      else field.value = input.value;
      return;
    case 'select':
      for (const option of (element as HTMLSelectElement).options)
        option.selected = input.values.includes(option.value);
      return;
    case 'check':
      field.checked = input.checked;
      return;
    case 'upload': {
      const transfer = new DataTransfer();
      for (const { name, mime, base64 } of files) {
        transfer.items.add(
          new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type: mime }),
        );
      }
      field.files = transfer.files;
      return;
    }
    case 'focus':
      return field.focus();
    case 'selection':
      if (field.isContentEditable) return getSelection()?.selectAllChildren(field);
      return field.selectionStart === null ? field.select() : field.setSelectionRange(input.start, input.end);
    case 'scroll-to':
      return element.scrollTo({ left: input.left, top: input.top, behavior: 'instant' });
    case 'dispatch':
      element.dispatchEvent(new (eventClass(input.event))(input.event, input.init));
      return;
    default:
      throw new Error(`a ${input.kind} input is not done to an element`);
  }
}

function eventClass(type: string): new (type: string, init?: EventInit) => Event {
  if (type.startsWith('key')) return KeyboardEvent;
  if (type.startsWith('pointer')) return PointerEvent;
  return /mouse|click|menu/.test(type) ? MouseEvent : Event;
}
