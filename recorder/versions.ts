import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { promisify } from 'node:util';
import type { AgentCommand } from '../core/run.ts';
import { inPackage } from './package-root.ts';

export function labVersion(): string {
  return (JSON.parse(fs.readFileSync(inPackage('package.json'), 'utf8')) as { version: string }).version;
}

/** The surface adds those of its own programs. */
export function machineVersions(): Record<string, string> {
  return { 'failure-lab': labVersion(), node: process.versions.node, os: `${os.type()} ${os.release()} ${os.arch()}` };
}

/** Undefined where the folder is in no repository, or there is no git. */
export async function gitState(cwd: string): Promise<AgentCommand['git']> {
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)('git', ['--no-optional-locks', ...args], { cwd, timeout: 10_000 })).stdout.trim();
  try {
    const [commit, changes] = await Promise.all([
      git('rev-parse', 'HEAD'),
      git('status', '--porcelain', '--untracked-files=no'),
    ]);
    return { commit, dirty: changes !== '' };
  } catch {
    return undefined;
  }
}
