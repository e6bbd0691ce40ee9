import parseValue from 'postcss-value-parser';

/** Gives the address to use in place of a recorded one, or undefined where there is none. */
export type Swap = (address: string) => string | undefined;

/** Loads nothing, and unlike an empty address is not the document's own. */
const NOWHERE = 'data:,';

/** Swaps each `url()`, `@import` and `image-set()` address in a style sheet, a rule or a value. */
export function swapInCss(css: string, swap: Swap): string {
  if (!/url\(|@import|image-set\(/i.test(css)) return css;
  const replace = (node: parseValue.Node | undefined): void => {
    if (node?.type === 'string' || node?.type === 'word') {
      const address = unescapeCss(node.value);
      const swapped = swap(address) ?? NOWHERE;
      if (swapped !== address) node.value = swapped.replace(/["'()\\\s]/g, '\\$&');
    }
  };
  const parsed = parseValue(css);
  let rule = '';
  parsed.walk((node) => {
    if (node.type === 'space' || node.type === 'comment') return;
    const name = node.value.toLowerCase();
    // With no space between them, an at-rule's name is part of the word before it.
    if (node.type === 'word' && /[@;{}]/.test(name)) rule = /@(import|namespace)$/.exec(name)?.[1] ?? '';
    else if (node.type === 'string' && rule === 'import') {
      replace(node);
      rule = '';
    } else if (node.type === 'function' && /(^|[^\w-])url$/.test(name) && rule !== 'namespace') {
      replace(node.nodes[0]);
      rule = '';
    } else if (node.type === 'function' && name.endsWith('image-set')) {
      node.nodes.filter(({ type }) => type === 'string').forEach(replace);
    }
  });
  return parseValue.stringify(parsed.nodes);
}

function unescapeCss(text: string): string {
  return text.replace(/\\(?:([0-9a-f]{1,5})\s?|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (character ?? ''),
  );
}
