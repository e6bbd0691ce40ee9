import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { Scope } from '../../../../recorder/process/scope.ts';
import { H264Decoder } from '../../../../recorder/surfaces/mobile/android/h264-decoder.ts';
import { probeFfmpeg } from '../../../../recorder/video/ffmpeg.ts';

// A device sends a picture only when the screen changes, so the next may never come.
test('each picture comes out with its own time, without waiting for the next', async () => {
  const scope = new Scope();
  onTestFinished(async () => void (await scope.close()));
  const ffmpeg = await probeFfmpeg();
  const source = '-v error -f lavfi -i testsrc=size=96x160 -frames:v 3 -pix_fmt yuv420p';
  const encoding = '-c:v libx264 -profile:v baseline -x264-params aud=1:slices=2 -f h264 -';
  const stream = execFileSync(ffmpeg.path, `${source} ${encoding}`.split(' '));
  // Cut at the delimiters, which a device does not send.
  const [, ...units] = stream.toString('latin1').split('\0\0\0\x01\x09');
  const pictures = units.map((unit) => unit.slice(1));
  expect(pictures).toHaveLength(3);

  const times: number[] = [];
  const decoder = new H264Decoder(ffmpeg, scope, { width: 48, height: 80 }, (_, t) => times.push(t));
  for (const [index, picture] of pictures.entries()) {
    for (const byte of Buffer.from(picture, 'latin1')) decoder.write(Buffer.from([byte]), index * 1000);
    await expect.poll(() => times.length).toBe(index + 1);
  }
  expect(times).toEqual([0, 1000, 2000]);
});
