import os from 'node:os';

const HOME_IN_PATH = /^(?:\/home|\/Users|[A-Za-z]:[\\/]Users)[\\/][^\\/]+/;

/** This user's home folder, and any that these paths lie in. One such as `/root` names nobody, and other paths start alike. */
export function homesOf(paths: readonly string[] = [], own = os.homedir()): string[] {
  const homes = [own.replace(/[\\/]+$/, ''), ...paths.flatMap((each) => HOME_IN_PATH.exec(each)?.[0] ?? [])];
  const forms = homes.flatMap((home) => [home, home.replaceAll('\\', '/')]);
  return [...new Set(forms)].filter((home) => /[^\\/][\\/][^\\/]/.test(home)).sort((a, b) => b.length - a.length);
}
