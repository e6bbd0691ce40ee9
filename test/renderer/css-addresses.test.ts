import { expect, test } from 'vitest';
import { swapInCss } from '../../renderer/snapshot/css-addresses.ts';

const swap = (address: string) => ({ 'a.png': 'A', 'b (1).png': 'B', 'c.css': 'C' })[address];

test.each([
  ['p{background:url(a.png),URL( "a.png" )}', 'p{background:url(A),URL( "A" )}'],
  [`p{background:url('b (1).png')}`, `p{background:url('B')}`],
  [String.raw`p{background:url(b\ \(1\).png)}`, 'p{background:url(B)}'],
  ['@import"c.css";@import url(c.css) print;p{content:"c.css"}', '@import"C";@import url(C) print;p{content:"c.css"}'],
  ['p{mask:image-set("a.png" 1x, url(a.png) 2x)}', 'p{mask:image-set("A" 1x, url(A) 2x)}'],
  ['p{background:url(unknown.png)}', 'p{background:url(data:,)}'],
  ['@namespace svg url(a.png);p{cursor:url(a.png)}', '@namespace svg url(a.png);p{cursor:url(A)}'],
  ['/* url(a.png) */p{content:"url(a.png)"}', '/* url(a.png) */p{content:"url(a.png)"}'],
])('swaps the addresses in %s', (css, swapped) => {
  expect(swapInCss(css, swap)).toBe(swapped);
});
