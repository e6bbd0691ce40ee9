import type { Protocol } from 'devtools-protocol';
import type { EventOf } from '../../../core/events.ts';
import type { Sink } from '../../sink.ts';
import type { CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import { TRACED_REPORT } from './page/reports.ts';

type Level = EventOf<'console'>['level'];

const MAX_MESSAGES = 5000;
const MAX_TEXT = 4000;
const LEVELS: Record<string, Level> = { debug: 'debug', warning: 'warning', error: 'error', assert: 'error' };

export class ConsoleLog {
  private readonly sink: Sink;
  private messages = 0;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  watch(session: CdpSession, window: string): void {
    session.on('Runtime.consoleAPICalled', ({ type, args }) => {
      if (args[0]?.value !== TRACED_REPORT) this.log(window, LEVELS[type] ?? 'log', args.map(show).join(' '));
    });
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { text, exception } }) => {
      this.log(window, 'error', exception ? `${text} ${show(exception)}` : text);
    });
  }

  private log(window: string, level: Level, text: string): void {
    if (++this.messages <= MAX_MESSAGES)
      this.sink.emit({ type: 'console', window, level, text: text.slice(0, MAX_TEXT) });
    else if (this.messages === MAX_MESSAGES + 1) {
      this.sink.emit({
        type: 'capture.missing',
        what: 'console messages',
        reason: `only the first ${MAX_MESSAGES} are kept`,
      });
    }
  }
}

function show({ type, subtype, value, description, preview }: Protocol.Runtime.RemoteObject): string {
  if (preview && subtype === 'array') return `[${preview.properties.map((item) => item.value).join(', ')}]`;
  if (preview && !subtype) return `{${preview.properties.map((item) => `${item.name}: ${item.value}`).join(', ')}}`;
  return description ?? (type === 'undefined' ? type : String(value));
}
