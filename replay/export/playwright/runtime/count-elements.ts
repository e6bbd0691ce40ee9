import { type BrowserContext, type Frame, type Locator } from '@playwright/test';
import { shownFrames } from './shown-frames.ts';

type Role = Parameters<Frame['getByRole']>[0];
type Query = Partial<Record<'role' | 'name' | 'selector' | 'value', string>> &
  Partial<Record<'checked' | 'disabled' | 'focused' | 'selected' | 'expanded', boolean>>;

/** How many shown elements fit, in every tab. */
export async function countElements(context: BrowserContext, query: Query): Promise<number> {
  let count = 0;
  for (const frame of await shownFrames(context))
    count += await locatorOf(frame, query).evaluateAll((elements, { role, name, selector, ...wanted }) => {
      const fitting = (elements as HTMLInputElement[]).filter((element) => {
        const aria = (state: string): boolean => element.getAttribute(`aria-${state}`) === 'true';
        const toggle = element.matches('input:is([type=checkbox], [type=radio])');
        const field = !toggle && element.matches('input, textarea, select');
        const words = element.getAttribute('aria-label') ?? element.innerText?.trim().split('\n')[0];
        const actual: Record<string, unknown> = {
          value: field
            ? element.value
            : element.isContentEditable
              ? element.innerText
              : (element.ariaValueNow ?? words),
          checked: toggle ? element.checked : aria('checked') || aria('pressed'),
          disabled: element.matches(':disabled') || aria('disabled'),
          focused: (element.getRootNode() as Document).activeElement === element,
          selected: element.matches('option:checked') || aria('selected'),
          expanded: element.matches('details[open]') || aria('expanded'),
        };
        const drawn = element.closest('select') ?? element;
        const shown = drawn.checkVisibility({ checkVisibilityCSS: true, checkOpacity: element.localName !== 'input' });
        return shown && Object.entries(wanted).every(([fact, value]) => actual[fact] === value);
      });
      return fitting.length;
    }, query);
  return count;
}

function locatorOf(frame: Frame, { role, name, selector = '*' }: Query): Locator {
  let found = frame.locator(`css=${selector}`);
  if (role) {
    const editor = frame.locator('[contenteditable]:not([role], [contenteditable=false])');
    const byRole = frame.getByRole(role as Role, { includeHidden: true });
    found = found.and(role === 'textbox' ? byRole.or(editor) : byRole);
  }
  if (name === undefined) return found;
  const exact = { exact: true };
  const roles = role ? [role] : ['button', 'link', 'heading', 'option', 'tab', 'menuitem', 'cell', 'img'];
  const named = [
    ...roles.map((each) => frame.getByRole(each as Role, { name, ...exact })),
    frame.getByLabel(name, exact),
    frame.getByPlaceholder(name, exact),
  ];
  // An element with no name of its own goes by its words.
  const words = name.trim().replace(/[^\p{L}\p{N}\s]/gu, (mark) => (mark < '\x7f' ? `\\${mark}` : mark));
  const hasText = new RegExp(`^\\s*${words.replace(/\s+/g, '\\s*')}\\s*$`);
  if (role || selector !== '*') named.push(frame.locator(':not([aria-label], [aria-labelledby])', { hasText }));
  return found.and(named.reduce((either, locator) => either.or(locator)));
}
