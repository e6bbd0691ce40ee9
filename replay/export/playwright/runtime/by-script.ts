import { type ElementHandle, type JSHandle, type Page } from '@playwright/test';
import { diverged } from './diverged.ts';

/** Does to an element what the agent's script did. There is one selector for each frame or shadow root on the way. */
export function byScript(page: Page, ...selectors: string[]): Scripted {
  return new Scripted(page, selectors);
}

class Scripted {
  private readonly page: Page;
  private readonly selectors: string[];

  constructor(page: Page, selectors: string[]) {
    this.page = page;
    this.selectors = selectors;
  }

  click(): Promise<void> {
    return this.run(null, (element: Element) => {
      if (element instanceof HTMLElement) element.click();
      else element.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
    });
  }

  focus(): Promise<void> {
    return this.run(null, (element) => element.focus());
  }

  submit(how: 'submit' | 'requestSubmit'): Promise<void> {
    return this.run(how, (form, method) => HTMLFormElement.prototype[method].call(form));
  }

  /** Through the page's own `value` property, which a framework may have taken over. */
  assignValue(value: string): Promise<void> {
    return this.run(value, (field, text) => void (field.value = text));
  }

  setValue(value: string): Promise<void> {
    return this.run(value, (field, text) => {
      if (field.isContentEditable) field.innerText = text;
      else Reflect.set(Object.getPrototypeOf(field) as object, 'value', text, field);
    });
  }

  setChecked(checked: boolean): Promise<void> {
    return this.run(checked, (box, on) => void Reflect.set(HTMLInputElement.prototype, 'checked', on, box));
  }

  choose(values: string[]): Promise<void> {
    return this.run(values, (list, chosen) => {
      for (const option of list.querySelectorAll('option')) option.selected = chosen.includes(option.value);
    });
  }

  selectText(start: number, end: number): Promise<void> {
    return this.run({ start, end }, (field, range) => {
      if (field.isContentEditable) getSelection()?.selectAllChildren(field);
      else if (field.selectionStart === null) field.select();
      else field.setSelectionRange(range.start, range.end);
    });
  }

  scrollTo(left: number, top: number): Promise<void> {
    return this.run({ left, top }, (element, place) => element.scrollTo({ ...place, behavior: 'instant' }));
  }

  dispatch(type: string, init: object = {}): Promise<void> {
    return this.run({ type, init }, (element, event) => {
      const pointing = /^pointer/.test(event.type) ? PointerEvent : /mouse|click|menu/.test(event.type) && MouseEvent;
      const Kind = /^key/.test(event.type) ? KeyboardEvent : pointing || Event;
      element.dispatchEvent(new Kind(event.type, event.init));
    });
  }

  /** As a script does, with no event. */
  setFiles(files: { name: string; type: string; base64: string }[]): Promise<void> {
    return this.run(files, (field, given) => {
      const transfer = new DataTransfer();
      for (const { name, type, base64 } of given)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
      field.files = transfer.files;
    });
  }

  async upload(paths: string[]): Promise<void> {
    await (await this.find())?.setInputFiles(paths);
  }

  private async run<T>(argument: T, script: (element: HTMLInputElement, argument: T) => void): Promise<void> {
    const element = await this.find();
    await element?.evaluate(script as () => void, argument).catch((error: unknown) => diverged(String(error)));
  }

  private async find(): Promise<ElementHandle | null> {
    const within = async (outer: ElementHandle | null, selector: string): Promise<JSHandle | undefined> => {
      const frame = outer ? await outer.contentFrame() : this.page.mainFrame();
      if (frame) return frame.evaluateHandle((css) => document.querySelector<Element>(css), selector);
      return outer?.evaluateHandle((host, css) => (host as Element).shadowRoot?.querySelector<Element>(css), selector);
    };
    let element: ElementHandle | null = null;
    for (const selector of this.selectors) {
      element = (await within(element, selector))?.asElement() ?? null;
      if (!element) break;
    }
    if (!element) diverged(`${this.selectors.join(' in ')} is not on the page.`);
    return element;
  }
}
