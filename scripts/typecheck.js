// Checks each project with the native compiler, which is six times as fast. The build and the import check use `typescript` itself.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
// Each has other globals: Node's, none, or a page's.
const PROJECTS = [
  '.',
  'core',
  'renderer',
  'recorder/surfaces/web/page',
  'recorder/surfaces/mobile/virtual-phone/page',
  'replay/export/playwright/runtime',
];

for (const project of PROJECTS) {
  const args = ['node_modules/typescript-native/bin/tsc', '--project', project];
  if (spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
