import type { XConnection } from '../../linux-desktop/x11/connection.ts';

const WHOLE_PIXELS = 2;
const ALL_PLANES = 0xffffffff;

/** A PNG of a screen of 24-bit colour. */
export async function screenshotOf(x: XConnection): Promise<Buffer> {
  const { width, height } = x.size;
  const [{ PNG }, { data }] = await Promise.all([
    import('pngjs'),
    x.ask<{ data: Buffer }>((done) => x.client.GetImage(WHOLE_PIXELS, x.root, 0, 0, width, height, ALL_PLANES, done)),
  ]);
  if (data.length !== width * height * 4) throw new Error('Only a screen of 24-bit colour can be captured.');
  const image = new PNG({ width, height });
  // X has the blue byte first.
  for (let at = 0; at < data.length; at += 4) image.data.writeUInt32BE(((data.readUInt32LE(at) << 8) | 0xff) >>> 0, at);
  return PNG.sync.write(image, { filterType: 0, deflateLevel: 3, deflateStrategy: 0 });
}
