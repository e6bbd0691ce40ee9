const JPEG_END = Buffer.from([0xff, 0xd9]);

/** Cuts ffmpeg's `image2pipe` output into its pictures. */
export function readJpegs(stream: NodeJS.ReadableStream | null, onJpeg: (jpeg: Buffer) => void): void {
  let unread: Buffer = Buffer.alloc(0);
  stream?.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    for (let end = unread.indexOf(JPEG_END); end !== -1; end = unread.indexOf(JPEG_END)) {
      onJpeg(unread.subarray(0, end + JPEG_END.length));
      unread = unread.subarray(end + JPEG_END.length);
    }
  });
}
