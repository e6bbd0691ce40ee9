// The `shell:`, `shell,v2:` and `exec:` services.
import { CLOSE_STDIN, encode, EXIT, STDERR, STDIN, STDOUT } from '../../../../taps/adb/shell-packets.ts';
import type { Io, Machine, Write } from '../shell/command.ts';
import { Shell } from '../shell/shell.ts';
import { ByteReader } from './byte-reader.ts';
import type { Service, Stream } from './daemon.ts';

const MAX_PACKET = 32 << 10;

export function shellService(name: string, machine: Machine): Service | undefined {
  const [, kind, optionList = '', script = ''] = /^(shell|exec)((?:,[^:]*)?):(.*)$/s.exec(name) ?? [];
  if (!kind) return undefined;
  const options = optionList.split(',');
  const packets = options.includes('v2');
  const terminal = options.includes('pty') || (kind === 'shell' && !script && !options.includes('raw'));

  return async (stream) => {
    const writer = (id: number): Write => {
      return (data) => stream.write(packets ? packetsOf(id, Buffer.from(data)) : Buffer.from(data));
    };
    const stdin = packets ? unpacked(stream) : stream.input;
    const plain = { stdin, out: writer(STDOUT), err: writer(STDERR) };
    const io = terminal ? onTerminal(plain) : plain;
    const shell = new Shell(machine, stream.signal, io.out);
    const code = await (script ? shell.runScript(script, io) : shell.runInput(io, terminal));
    if (packets) await stream.write(packetsOf(EXIT, Buffer.of(code)));
  };
}

function packetsOf(id: number, data: Buffer): Buffer {
  const pieces: Buffer[] = [];
  for (let start = 0; start < data.length; start += MAX_PACKET) {
    pieces.push(encode({ id, data: data.subarray(start, start + MAX_PACKET) }, true));
  }
  return Buffer.concat(pieces);
}

function unpacked({ input }: Stream): ByteReader {
  const stdin = new ByteReader();
  void (async () => {
    for (let header; (header = await input.exactly(5)) && header[0] !== CLOSE_STDIN;) {
      const data = await input.exactly(header.readUInt32LE(1));
      if (data && header[0] === STDIN) stdin.push(data);
    }
    stdin.end();
  })();
  return stdin;
}

/** What a terminal does: one output with CR LF, and input that is echoed and can be corrected until Enter. */
function onTerminal(plain: Io): Io {
  const out: Write = (data) =>
    plain.out(Buffer.from(Buffer.from(data).toString('latin1').replaceAll('\n', '\r\n'), 'latin1'));
  const stdin = new ByteReader();
  void (async () => {
    const decoder = new TextDecoder();
    let line: string[] = [];
    for (let data; (data = await plain.stdin.some());) {
      let echo = '';
      for (const key of decoder.decode(data, { stream: true }).replace(/\r\n?/g, '\n')) {
        if (key === '\x04') stdin.end();
        else if (key === '\x7f') echo += line.pop() ? '\b \b' : '';
        else if (key === '\n' || key === '\x03') {
          echo += key === '\n' ? key : '^C\n';
          stdin.push(Buffer.from(`${key === '\n' ? line.join('') : ''}\n`));
          line = [];
        } else {
          echo += key;
          line.push(key);
        }
      }
      void out(echo);
    }
    stdin.end();
  })();
  return { stdin, out, err: out };
}
