import { PNG } from 'pngjs';
import type { Call } from '../shell/command.ts';
import { readOptions } from './options.ts';

const RGBA_8888 = 1;
const SRGB = 1;

export async function screencap({ args, device, out, create }: Call): Promise<number> {
  const options = readOptions('screencap', args, 'pd:');
  const [file] = options.operands;
  const write = file === undefined ? out : create(file);
  const png = await device.screenshot();
  await write(options.has('p') || file?.endsWith('.png') ? png : raw(png));
  return 0;
}

function raw(png: Buffer): Buffer {
  const { width, height, data } = PNG.sync.read(png);
  const header = Buffer.alloc(16);
  [width, height, RGBA_8888, SRGB].forEach((number, index) => header.writeUInt32LE(number, 4 * index));
  return Buffer.concat([header, data]);
}
