import fs from 'node:fs';
import { InputError } from '../../../core/errors.ts';
import { ID, type Lab } from '../../store/lab.ts';
import { sha256 } from './checked-bundle.ts';
import type { Unpacked } from './unpack.ts';

interface Identity {
  id: string;
  createdAt: string;
}

/**
 * The id that each of a bundle's runs and campaigns has in a lab. One with the same id and the same start, to the
 * millisecond, is the same one, however it was redacted. One that only shares an id gets another, the same each time.
 */
export class NewIds {
  private readonly ids = new Map<string, string>();
  private readonly lab: Lab;

  constructor(lab: Lab, { manifests, campaigns }: Unpacked) {
    this.lab = lab;
    const inBundle = new Set([...manifests, ...campaigns].map(({ id }) => id));
    const settle = ({ id, createdAt }: Identity, stored: (id: string) => Identity | undefined): void => {
      const fits = (each: string): boolean =>
        this.isTaken(each) ? ifReadable(() => stored(each))?.createdAt === createdAt : each !== 'last';
      let chosen = id;
      while (!fits(chosen) || (chosen !== id && inBundle.has(chosen))) chosen = another(chosen, createdAt);
      this.ids.set(id, chosen);
    };
    for (const manifest of manifests) settle(manifest, (id) => lab.manifest(id));
    for (const campaign of campaigns) settle(campaign, (id) => lab.campaign(id));
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  /** What the bundle names and does not hold must not come to mean one of the lab's own. */
  of(id: string): string {
    return this.ids.get(id) ?? (ID.test(id) && id.length < 100 && !this.isTaken(id) ? id : another(id, 'absent'));
  }

  changed(): [from: string, to: string][] {
    return [...this.ids].filter(([from, to]) => from !== to);
  }

  private isTaken(id: string): boolean {
    return fs.existsSync(this.lab.runFolder(id)) || fs.existsSync(this.lab.campaignFile(id));
  }
}

function another(id: string, salt: string): string {
  return `b${sha256(`${id} ${salt}`).slice(0, 9)}`;
}

function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
