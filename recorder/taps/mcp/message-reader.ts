import { isFields, parseJson, type Fields } from '../../../core/json.ts';
import { MAX_EVENT_BYTES } from '../event-tap.ts';

/** Leaves room for what an event adds to a message. */
export const MAX_MESSAGE_BYTES = MAX_EVENT_BYTES - (4 << 20);
const NEWLINE = 0x0a;

/** Reads MCP's stdio framing: one JSON-RPC message, or a batch of them, on each line. Other lines are passed over. */
export class MessageReader {
  private readonly onTooLong: () => void;
  private pieces: Buffer[] = [];
  private bytes = 0;

  constructor(onTooLong: () => void) {
    this.onTooLong = onTooLong;
  }

  /** The messages that this chunk completes. */
  push(chunk: Buffer): Fields[] {
    const messages: Fields[] = [];
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      this.keep(chunk.subarray(from, end));
      if (this.bytes > MAX_MESSAGE_BYTES) this.onTooLong();
      else messages.push(...[parseJson(Buffer.concat(this.pieces).toString())].flat().filter(isFields));
      [this.pieces, this.bytes, from] = [[], 0, end + 1];
    }
    this.keep(chunk.subarray(from));
    return messages;
  }

  private keep(piece: Buffer): void {
    this.bytes += piece.length;
    if (this.bytes > MAX_MESSAGE_BYTES) this.pieces = [];
    else this.pieces.push(piece);
  }
}
