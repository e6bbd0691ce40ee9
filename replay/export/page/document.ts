import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { LabFault } from '../../../core/errors.ts';
import { PACKED_TYPE, PAGE_ELEMENTS } from '../../../core/exported-page.ts';
import { inPackage } from '../../../recorder/package-root.ts';
import { escapeHtml } from '../escape-html.ts';
import { dataElement } from './archive.ts';

export const DOCUMENT_END = '</body>\n</html>\n';

/** An exported page up to its data: the policy, the styles and the viewer. */
export function documentStart(title: string): string {
  const [loader, viewer, styles] = [built('loader.js'), built('viewer.js'), built('viewer.css')];
  const hashes = [loader, viewer].map((script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  // Recorded pages inherit this, which is why it allows their styles.
  const policy = [
    "default-src 'none'; base-uri 'none'; form-action 'none'",
    `script-src ${hashes.join(' ')}`,
    "style-src 'unsafe-inline' blob: data:",
    'img-src blob: data:',
    'font-src blob: data:',
    'media-src blob:',
  ].join('; ');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(title)} · Failure Lab</title>
<style>${styles}</style>
<script>${loader}</script>
</head>
<body>
<div id="root"><p>This is a recording from Failure Lab. If it does not open, save the file and open it in a browser, with JavaScript on.</p></div>
${dataElement(PAGE_ELEMENTS.viewer, PACKED_TYPE, Buffer.from(viewer))}`;
}

function built(name: string): string {
  const file = inPackage('dist', 'exported', name);
  if (!fs.existsSync(file)) throw new LabFault('The viewer of exported pages is not built. Run `npm run build`.');
  return fs.readFileSync(file, 'utf8');
}
