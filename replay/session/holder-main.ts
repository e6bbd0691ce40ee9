// Holds one run of an MCP session. It is a process of its own since clients kill a server a few seconds after they
// leave, which is too soon to judge a run and finish its video; and so that no crash of the lab's takes the tools down.
import { messageOf } from '../../core/errors.ts';
import type { FromHolder, ToHolder } from './messages.ts';
import { SessionRun } from './session-run.ts';

const NORMAL_END = { code: 0, signal: null };
let run: SessionRun | undefined;
let leaving = false;

function tell(message: FromHolder): Promise<void> {
  return new Promise((resolve) => process.send?.(message, () => resolve()));
}

function finish(message: FromHolder): void {
  void tell(message).then(() => process.exit());
}

const fail = (error: unknown): void => finish({ type: 'failed', message: messageOf(error) });

process.on('message', (message: ToHolder) => {
  switch (message.type) {
    case 'open':
      run = new SessionRun(message.plan, (id, pointers) => void tell({ type: 'opened', id, pointers }));
      return void run.record().then((made) => finish({ type: 'ended', run: made }), fail);
    case 'versions':
      return run?.addVersions(message.versions);
    case 'leaving':
      return void (leaving = true);
    case 'end':
      return run?.end(message);
  }
});
process.on('disconnect', () => (leaving ? run?.end(NORMAL_END) : run?.interrupt()));
// Some clients signal every descendant of their server.
process.on('SIGTERM', () => run?.end(NORMAL_END));
process.on('uncaughtException', fail);
