import { createRequire } from 'node:module';
import path from 'node:path';

// Found by the package's own name, so that it is the same from the source and from any bundle.
const packageFile = createRequire(import.meta.url).resolve('failure-lab/package.json');

export function inPackage(...segments: string[]): string {
  return path.join(path.dirname(packageFile), ...segments);
}
