import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { CampaignManifest } from '../../core/campaign.ts';
import { InputError, LabFault, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { FORMAT_VERSION } from '../../core/run.ts';
import { isGone } from '../../recorder/process/owner.ts';
import { writeAtomically } from '../../recorder/store/atomic-write.ts';
import { ID, Lab, newId } from '../../recorder/store/lab.ts';
import { resumeFolder } from '../../recorder/store/resumable.ts';
import type { Catalog } from '../../replay/catalog.ts';
import type { Change } from '../api.ts';
import { ifReadable, NotFound } from '../queries.ts';
import type { Deletion } from './api.ts';

const NOTE_FILE = 'deleted.json';
const noteSchema = z.object({ deletedAt: z.iso.datetime(), tasks: z.array(z.string()) });

/**
 * The lab's `trash` folder. Each deletion is a folder in it that is laid out as a lab is, and what that folder holds is
 * what it restores. Labels and blobs belong to the whole lab, and are never touched.
 */
export class Trash {
  private readonly catalog: Catalog;
  private readonly folder: string;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
    this.folder = path.join(catalog.lab.folder, 'trash');
  }

  take(chosen: Change): Deletion {
    const { lab } = this.catalog;
    const campaigns = [...new Set(chosen.campaigns)].map((id) => this.endedCampaign(id));
    const members = campaigns
      .flatMap(({ runs, replaced = [] }) => [...runs, ...replaced.map(({ id }) => id)])
      .filter((id) => fs.existsSync(lab.runFolder(id)));
    const runs = [...new Set([...chosen.runs, ...members])];
    if (runs.length + campaigns.length === 0) throw new InputError('Choose a run or a campaign to delete.');
    const running = this.runningCampaigns();
    const tasks = new Set([
      ...campaigns.flatMap((each) => each.tasks),
      ...runs.flatMap((id) => this.taskOfIdleRun(id, running)),
    ]);

    const id = newId();
    const bin = new Lab(path.join(this.folder, id));
    const note = { format: FORMAT_VERSION, deletedAt: new Date().toISOString(), tasks: [...tasks] };
    try {
      fs.mkdirSync(bin.folder, { recursive: true });
      writeAtomically(path.join(bin.folder, NOTE_FILE), JSON.stringify(note, null, 2));
      move({ runs, campaigns: campaigns.map((campaign) => campaign.id) }, lab, bin);
    } catch (error) {
      if (isEmpty(contentsOf(bin))) fs.rmSync(bin.folder, { recursive: true, force: true });
      throw new LabFault(`Cannot move to ${this.folder}: ${messageOf(error)}`);
    }
    return describe(id, bin);
  }

  list(): Deletion[] {
    return this.ids()
      .map((id) => describe(id, this.bin(id)))
      .filter((deletion) => !isEmpty(deletion))
      .sort((a, b) => b.deletedAt.localeCompare(a.deletedAt));
  }

  restore(id: string): void {
    const { lab } = this.catalog;
    const bin = this.bin(id);
    const contents = contentsOf(bin);
    const taken = pathsOf(contents, lab).find((place) => fs.existsSync(place));
    if (taken) throw new InputError(`Nothing was restored: ${taken} exists again. Delete that first.`);
    try {
      move(contents, bin, lab);
    } catch (error) {
      throw new LabFault(`Cannot restore to ${lab.folder}: ${messageOf(error)}`);
    }
    fs.rmSync(bin.folder, { recursive: true, force: true });
  }

  remove(ids: string[]): void {
    for (const bin of ids.map((id) => this.bin(id))) fs.rmSync(bin.folder, { recursive: true, force: true });
  }

  private ids(): string[] {
    const entries = fs.existsSync(this.folder) ? fs.readdirSync(this.folder, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory() && ID.test(entry.name)).map(({ name }) => name);
  }

  private bin(id: string): Lab {
    const folder = path.join(this.folder, id);
    if (!ID.test(id) || !fs.existsSync(folder)) throw new NotFound('That is no longer in the trash.');
    return new Lab(folder);
  }

  private endedCampaign(id: string): CampaignManifest {
    const campaign = this.catalog.lab.campaign(id);
    if (!campaign) throw new NotFound(`There is no campaign "${id}" in ${this.catalog.lab.folder}.`);
    if (isRunning(campaign)) throw new InputError(`Campaign ${id} is still running. Cancel it, or let it end, first.`);
    return campaign;
  }

  private runningCampaigns(): CampaignManifest[] {
    const { lab } = this.catalog;
    return lab.campaignIds().flatMap((id) => {
      const campaign = ifReadable(() => lab.campaign(id));
      return campaign && isRunning(campaign) ? campaign : [];
    });
  }

  /** A run whose manifest is damaged has no task, and may go like any other. */
  private taskOfIdleRun(id: string, running: CampaignManifest[]): string[] {
    const { lab } = this.catalog;
    if (!fs.existsSync(lab.runFolder(id))) throw new NotFound(`There is no run "${id}" in ${lab.folder}.`);
    const manifest = ifReadable(() => this.catalog.manifest(id));
    if (manifest && !manifest.result)
      throw new InputError(`Run ${id} is being recorded. Stop it, or let it end, first.`);
    const user = running.find(({ runs, source }) => source === id || runs.includes(id));
    if (user) throw new InputError(`Campaign ${user.id} is still running, and needs run ${id}. Let it end first.`);
    return manifest ? [manifest.task.id] : [];
  }
}

function isRunning({ ended, owner }: CampaignManifest): boolean {
  return !ended && !isGone(owner);
}

function contentsOf(bin: Lab): Change {
  return { runs: bin.runIds(), campaigns: bin.campaignIds() };
}

function isEmpty({ runs, campaigns }: Change): boolean {
  return runs.length + campaigns.length === 0;
}

function describe(id: string, bin: Lab): Deletion {
  const file = path.join(bin.folder, NOTE_FILE);
  const note = noteSchema.safeParse(fs.existsSync(file) && parseJson(fs.readFileSync(file, 'utf8'))).data;
  return { id, ...(note ?? { deletedAt: fs.statSync(bin.folder).mtime.toISOString(), tasks: [] }), ...contentsOf(bin) };
}

function pathsOf({ runs, campaigns }: Change, lab: Lab): string[] {
  return [...campaigns.map((id) => lab.campaignFile(id)), ...runs.map((id) => lab.runFolder(id))];
}

/** If one cannot be moved, those that were are moved back. */
function move(contents: Change, from: Lab, to: Lab): void {
  const unfinished = contents.campaigns.filter((id) => fs.existsSync(resumeFolder(from, id)));
  const placesIn = (lab: Lab): string[] => [
    ...pathsOf(contents, lab),
    ...unfinished.map((id) => resumeFolder(lab, id)),
  ];
  const targets = placesIn(to);
  const moved: [string, string][] = [];
  try {
    for (const [index, source] of placesIn(from).entries()) {
      const target = targets[index] as string;
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.renameSync(source, target);
      moved.push([source, target]);
    }
  } catch (error) {
    for (const [source, target] of moved) fs.renameSync(target, source);
    throw error;
  }
}
