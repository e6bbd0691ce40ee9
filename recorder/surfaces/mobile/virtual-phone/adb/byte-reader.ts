/** Hands out bytes that arrive in pieces of any size, to one reader at a time. */
export class ByteReader {
  private pieces: Buffer[] = [];
  private length = 0;
  private ended = false;
  private wake: (() => void) | undefined;

  static of(content: Buffer | string): ByteReader {
    const reader = new ByteReader();
    reader.push(typeof content === 'string' ? Buffer.from(content) : content);
    reader.end();
    return reader;
  }

  push(piece: Buffer): void {
    if (this.ended || piece.length === 0) return;
    this.pieces.push(piece);
    this.length += piece.length;
    this.wake?.();
  }

  end(): void {
    this.ended = true;
    this.wake?.();
  }

  /** Undefined if the input ends first. */
  async exactly(count: number): Promise<Buffer | undefined> {
    while (this.length < count) if (!(await this.more())) return undefined;
    return this.take(count);
  }

  /** With its line feed, if it has one. */
  async line(): Promise<Buffer | undefined> {
    for (;;) {
      const end = this.joined().indexOf('\n');
      if (end !== -1) return this.take(end + 1);
      if (!(await this.more())) return this.length > 0 ? this.take(this.length) : undefined;
    }
  }

  /** Whatever has come, as soon as anything has. */
  async some(): Promise<Buffer | undefined> {
    while (this.length === 0) if (!(await this.more())) return undefined;
    return this.take(this.length);
  }

  async rest(): Promise<Buffer> {
    while (await this.more());
    return this.take(this.length);
  }

  private async more(): Promise<boolean> {
    if (this.ended) return false;
    await new Promise<void>((resolve) => (this.wake = resolve));
    return true;
  }

  private joined(): Buffer {
    const all = (this.pieces.length === 1 && this.pieces[0]) || Buffer.concat(this.pieces);
    this.pieces = [all];
    return all;
  }

  private take(count: number): Buffer {
    const all = this.joined();
    this.pieces = [all.subarray(count)];
    this.length -= count;
    return all.subarray(0, count);
  }
}
