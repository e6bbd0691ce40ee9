import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import type { AgentCommand } from '../../core/run.ts';
import { inPackage } from '../../recorder/package-root.ts';

/** A recorded agent, as it would be started on this machine. */
export interface FoundAgent extends Pick<AgentCommand, 'command' | 'cwd'> {
  /** The programs and scripts that it names and that are not there. */
  missing: string[];
}

const OWN_AGENT = /(^|\/)dist\/engine\/reference-agent\.js$/;
const SCRIPT = /^[^\s=]+\.(py|[cm]?[jt]s|sh|rb|ps1|jar)$/i;
const ABSOLUTE = /^(\{env:HOME\}\/|\/|[a-z]:\/)/i;
const HOME = /^\{env:HOME\}(?=[/\\]|$)/;

/**
 * Finds an agent that was recorded on another machine: in `here`, which is taken to be a checkout of it, or failing
 * that in its own folder, if this machine has one of that name.
 */
export function findAgent(recorded: AgentCommand, here: string): FoundAgent {
  const [, script = '', ...args] = recorded.command;
  if (OWN_AGENT.test(slashed(script))) {
    const command = [process.execPath, inPackage('dist/engine/reference-agent.js'), ...args];
    return { command, cwd: inPackage(), missing: [] };
  }
  const inCheckout = placedIn(here, recorded);
  const folder = local(recorded.cwd);
  if (!path.isAbsolute(folder) || !isFolder(folder)) return inCheckout.agent;
  if (inCheckout.inside > 0 && inCheckout.agent.missing.length === 0) return inCheckout.agent;
  const { agent } = placedIn(folder, recorded);
  return agent.missing.length === 0 ? agent : inCheckout.agent;
}

/** `inside` counts the command's files that the folder has. */
function placedIn(cwd: string, recorded: AgentCommand): { agent: FoundAgent; inside: number } {
  const missing: string[] = [];
  let inside = 0;
  const within = (name: string): string | undefined => {
    const file = path.resolve(cwd, name);
    if (!fs.existsSync(file)) return undefined;
    inside++;
    return file;
  };
  const command = recorded.command.map((word, index) => {
    const [, flag = '', given = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? [];
    const name = slashed(given);
    const relative = relativeTo(recorded.cwd, name);
    const isProgram = index === 0;
    const isScript = flag === '' && (SCRIPT.test(name) || (ABSOLUTE.test(name) && SCRIPT.test(path.basename(name))));
    if (!isProgram && !isScript) return flag + (relative === undefined ? local(given) : path.join(cwd, relative));
    if (isProgram && !name.includes('/')) return installed(name) ?? (missing.push(name), word);

    const found = !ABSOLUTE.test(name)
      ? within(name) && name
      : ((relative === undefined ? undefined : within(relative)) ??
        (relative === undefined && exists(local(name)) ? local(name) : undefined) ??
        (isScript ? firstOf(endingsOf(name), within) : undefined));
    // Such as the interpreter of a virtual environment that the checkout does not have.
    const program = isProgram && !isScript ? installed(path.basename(name)) : undefined;
    return found ?? program ?? (missing.push(relative ?? name), word);
  });
  return { agent: { command, cwd, missing }, inside };
}

/** The name under which PATH has a program: `python3.11` may be `python3` here. */
function installed(program: string): string | undefined {
  const name = program.replace(/\.exe$/i, '');
  const names = /^python[\d.]*$/.test(name) ? [name, 'python3', 'python'] : [name];
  return names.find((each) => which.sync(each, { nothrow: true })) ?? (name === 'node' ? process.execPath : undefined);
}

function relativeTo(folder: string, name: string): string | undefined {
  const root = `${slashed(folder).replace(/\/+$/, '')}/`;
  return root.length > 1 && `${name}/`.startsWith(root) ? name.slice(root.length) : undefined;
}

/** `a/b/c.py`, `b/c.py` and `c.py`. */
function endingsOf(name: string): string[] {
  const parts = name.split('/').slice(1);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

function firstOf(names: string[], find: (name: string) => string | undefined): string | undefined {
  for (const name of names) {
    const found = find(name);
    if (found) return found;
  }
  return undefined;
}

function slashed(name: string): string {
  return name.replaceAll('\\', '/');
}

/** An export has a placeholder for the home folder. */
function local(name: string): string {
  return HOME.test(name) ? path.join(os.homedir(), slashed(name).replace(HOME, '')) : name;
}

function exists(file: string): boolean {
  return path.isAbsolute(file) && fs.existsSync(file);
}

function isFolder(folder: string): boolean {
  return fs.existsSync(folder) && fs.statSync(folder).isDirectory();
}
