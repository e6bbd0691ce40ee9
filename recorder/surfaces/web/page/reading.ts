// What the oracle sees of this frame. Unlike a snapshot, it has no size limit.
import type { ElementQuery } from '../../../../core/oracle.ts';
import { childrenOf, hidesContent, isShown, queryAll } from './composed-tree.ts';
import { accessibleName, isButtonInput, isEditable, roleOf, shownText, targetOf, tidy } from './elements.ts';
import { frameIds } from './paths.ts';
import type { ProbeApi } from './reports.ts';

export function visibleText(): ReturnType<ProbeApi['visibleText']> {
  const pieces: { written: string; drawn: string }[] = [];
  const add = (written: string, transform = 'none'): void =>
    void pieces.push({ written, drawn: transformed(written, transform) });
  const visit = (element: Element): void => {
    const style = getComputedStyle(element);
    if (hidesContent(element, style) || isEditable(element) || element instanceof HTMLSelectElement) return;
    if (element instanceof HTMLIFrameElement) return;
    const visible = style.visibility === 'visible';
    const inline = /^(inline|contents|ruby)/.test(style.display) && element.localName !== 'br';
    if (!inline) add('\n');
    if (visible && isButtonInput(element)) add(element.value, style.textTransform);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && visible) add(child.data, style.textTransform);
    }
    if (!inline) add('\n');
  };
  if (document.documentElement) visit(document.documentElement);
  // A task's author may have copied either the source or the screen.
  const forms = new Set(
    (['drawn', 'written'] as const).map((form) => tidy(pieces.map((piece) => piece[form]).join(''))),
  );
  return { text: [...forms].join('\n'), frames: shownFrames() };
}

function transformed(text: string, transform: string): string {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  return transform === 'capitalize' ? text.replace(/(?<![\p{L}'’])\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}

export function find({ role, name, selector }: ElementQuery): ReturnType<ProbeApi['find']> {
  const matches = queryAll(selector ?? '*').filter((element) => {
    // An option is drawn by its list, and a restyled field may be transparent.
    const drawn = element.closest('select') ?? element;
    if (!(element instanceof HTMLInputElement ? drawn.checkVisibility({ checkVisibilityCSS: true }) : isShown(drawn)))
      return false;
    const actualRole = roleOf(element);
    if (role !== undefined && actualRole !== role) return false;
    if (name === undefined) return true;
    const byText = role !== undefined || selector !== undefined;
    return (accessibleName(element, actualRole) || (byText ? shownText(element) : '')) === tidy(name);
  });
  return { matches: matches.map((element) => targetOf(element, Infinity)), frames: shownFrames() };
}

function shownFrames(): string[] {
  return queryAll('iframe, frame').flatMap((element) => (isShown(element) && frameIds.get(element)) || []);
}
