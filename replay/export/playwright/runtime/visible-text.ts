import { type BrowserContext } from '@playwright/test';
import { shownFrames } from './shown-frames.ts';

/** What every tab shows, on or off screen, less the content of fields. Where CSS changes its case, in both forms. */
export async function visibleText(context: BrowserContext): Promise<string> {
  const texts = (await shownFrames(context)).map((frame) =>
    frame.evaluate(() => {
      const read = (element: Element, drawn: boolean): string => {
        const { display, opacity, overflow, visibility, contentVisibility, textTransform } = getComputedStyle(element);
        const { width, height } = element.getBoundingClientRect();
        const clips = overflow !== 'visible' && !/^(inline|contents)$/.test(display) && !element.matches('html, body');
        if (display === 'none' || opacity === '0' || contentVisibility === 'hidden') return '';
        if ((clips && Math.min(width, height) <= 1) || element.matches('textarea, select, iframe, noscript')) return '';
        if (element instanceof HTMLElement && element.isContentEditable) return '';
        const shown = (text: string): string => {
          if (visibility !== 'visible') return '';
          if (!drawn || textTransform === 'none') return text;
          if (textTransform === 'capitalize') return text.replace(/(?<![\p{L}'’])\p{L}/gu, (at) => at.toUpperCase());
          return textTransform === 'uppercase' ? text.toUpperCase() : text.toLowerCase();
        };
        const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
        const children = element.matches('details:not([open])')
          ? element.querySelectorAll(':scope > summary')
          : (element.shadowRoot?.childNodes ?? (slotted.length > 0 ? slotted : element.childNodes));
        const text = element.matches('input:is([type=button], [type=submit], [type=reset])')
          ? shown((element as HTMLInputElement).value)
          : [...children]
              .map((node) =>
                node instanceof Element ? read(node, drawn) : node instanceof Text ? shown(node.data) : '',
              )
              .join('');
        return /^(inline|contents|ruby)/.test(display) && element.localName !== 'br' ? text : ` ${text} `;
      };
      return [...new Set([true, false].map((drawn) => read(document.documentElement, drawn)))].join(' ');
    }),
  );
  const text = (await Promise.all(texts)).join(' ').normalize();
  return text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
