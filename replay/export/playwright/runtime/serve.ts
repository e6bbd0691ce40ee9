import { type BrowserContext } from '@playwright/test';
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';

/** Answers the browser's requests to an origin from a folder. No port is opened. */
export async function serve(context: BrowserContext, origin: string, ...folder: string[]): Promise<void> {
  const root = path.join(...folder);
  if (!fs.existsSync(root)) throw new Error(`There is no folder ${root} to serve.`);
  await context.route(`${origin}/**`, (route) => {
    const name = decodeURIComponent(new URL(route.request().url()).pathname.replace(/%(?![\da-f]{2})/gi, '%25'));
    if (/[/\\]\./.test(name)) return route.fulfill({ status: 403 });
    const file = ['', '.html', '.htm', '/index.html', '/index.htm']
      .map((ending) => path.join(root, name + ending))
      .find((each) => fs.existsSync(each) && fs.statSync(each).isFile());
    if (!file) return route.fulfill({ status: 404 });
    const utf8Page = /\.html?$/i.test(file) && isUtf8(fs.readFileSync(file));
    return route.fulfill({ path: file, contentType: utf8Page ? 'text/html; charset=utf-8' : undefined });
  });
}
