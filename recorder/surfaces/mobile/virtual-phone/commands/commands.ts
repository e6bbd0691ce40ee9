import { CommandFailure, type Call, type Command } from '../shell/command.ts';
import { am, monkey } from './activities.ts';
import { dumpsys } from './dumpsys.ts';
import { cat, copy, ls, mkdir, rm, test, touch } from './file-tools.ts';
import { input } from './input.ts';
import { pm } from './packages.ts';
import { getprop } from './properties.ts';
import { screencap } from './screencap.ts';
import { screenrecord } from './screenrecord.ts';
import { ime, settings, svc, wm } from './settings.ts';
import { base64, echo, grep, headOrTail, seq, sleep, wc } from './text-tools.ts';
import { uiautomator } from './uiautomator.ts';

const SERVICES = new Map<string, Command>(
  Object.entries({ activity: am, input, input_method: ime, package: pm, settings, window: wm }),
);

function cmd(call: Call): ReturnType<Command> {
  const [name = '', ...args] = call.args;
  const service = SERVICES.get(name);
  if (!service) throw new CommandFailure(`cmd: Can't find service: ${name}`, 20);
  return service({ ...call, args });
}

/** Every program on the phone. */
export const COMMANDS = new Map<string, Command>(
  Object.entries({
    ...{ am, cmd, dumpsys, getprop, ime, input, monkey, pm, screencap, screenrecord, settings, svc, uiautomator, wm },
    ...{ base64, cat, echo, grep, ls, mkdir, rm, seq, sleep, test, touch, wc },
    '[': test,
    cp: (call) => copy('cp', call),
    mv: (call) => copy('mv', call),
    head: (call) => headOrTail('head', call),
    tail: (call) => headOrTail('tail', call),
    egrep: (call) => grep({ ...call, args: ['-E', ...call.args] }),
    pwd: ({ resolve }) => `${resolve('.')}\n`,
    whoami: () => 'shell\n',
    ':': () => 0,
    true: () => 0,
    false: () => 1,
  } satisfies Record<string, Command>),
);
