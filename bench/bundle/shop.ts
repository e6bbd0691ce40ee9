import fs from 'node:fs';
import path from 'node:path';
import { runFfmpeg } from '../../replay/export/run-ffmpeg.ts';

export const PAGES = 8;
const PRODUCTS = 12;
const WORDS = 'oak steel linen small round folding outdoor lamp chair shelf table with for and sturdy light'.split(' ');
const STYLE = `body{font:15px sans-serif;margin:0}nav{position:sticky;top:0;padding:14px;background:#234}
  nav a{color:white;margin:0 10px}main{display:grid;grid-template-columns:repeat(3,1fr);gap:24px;padding:24px 80px}
  article{border:1px solid #ccc;border-radius:6px;padding:12px}img{width:240px;height:180px}`;

/** Writes a shop of several pages. Its photographs are grainy fractals, which compress poorly. */
export async function writeShop(folder: string, photos: boolean, signal: AbortSignal): Promise<void> {
  fs.mkdirSync(folder, { recursive: true });
  const source = ['-f', 'lavfi', '-i', 'mandelbrot=size=240x180:end_pts=12:maxiter=300,noise=alls=10:allf=t'];
  const frames = ['-frames:v', String(PAGES * PRODUCTS), '-q:v', '5', '-start_number', '0'];
  if (photos) await runFfmpeg([...source, ...frames, path.join(folder, '%d.jpg')], signal);
  let state = 1;
  const words = (count: number): string =>
    Array.from({ length: count }, () => WORDS[(state = (state * 48271) % 2147483647) % WORDS.length]).join(' ');
  const links = Array.from({ length: PAGES }, (_, page) => `<a href="${page}.html">Aisle ${page}</a>`).join('');
  for (let page = 0; page < PAGES; page++) {
    const products = Array.from({ length: PRODUCTS }, (_, place) => {
      const picture = photos ? `<img src="${page * PRODUCTS + place}.jpg" alt="">` : `<p>${words(55)}</p>`;
      return `<article>${picture}<h3>${words(3)}</h3><p>${words(25)}</p><button>Add to basket</button></article>`;
    });
    const html = `<!doctype html><title>Shop</title><style>${STYLE}</style><nav>${links}<input type="search"></nav>`;
    fs.writeFileSync(path.join(folder, `${page}.html`), `${html}<main>${products.join('')}</main>`);
  }
}
