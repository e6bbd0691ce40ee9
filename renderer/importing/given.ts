// What the reader dropped or chose. Electron tells where it lies, and a browser gives only its content.
import { bridge } from '../data/window.ts';

/** A file or a folder. */
export interface Given {
  name: string;
  /** On the lab's machine. */
  path?: string;
  /** Absent for a folder, and for what is known by its path alone. */
  file?: File;
  /** A folder's files, each by a name that starts with the folder's. */
  within?(): Promise<NamedFile[]>;
}

export interface NamedFile {
  name: string;
  file: File;
}

/** The importers pass over these too. */
const SKIPPED = /\/(\.|(node_modules|__pycache__|__MACOSX)(\/|$))/;

export function givenFile(file: File): Given {
  return { name: file.name, path: bridge?.pathOf(file) || undefined, file };
}

export function givenPath(path: string): Given {
  return { name: path.split(/[/\\]/).findLast(Boolean) ?? path, path };
}

/** It must be called during the event, after which a browser empties the transfer. */
export function givenByDrop(transfer: DataTransfer): Given[] {
  return [...transfer.items].flatMap((item): Given | [] => {
    const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
    if (!file) return [];
    const given = givenFile(file);
    return entry?.isDirectory ? { name: given.name, path: given.path, within: () => filesIn(entry) } : given;
  });
}

export async function chooseFiles(extensions: string[] = []): Promise<Given[]> {
  return (await choose({ multiple: true, accept: extensions.map((each) => `.${each}`).join() })).map(givenFile);
}

export async function chooseFolder(): Promise<Given[]> {
  if (bridge) {
    const path = await bridge.call('choosePath', { title: 'Import a folder', kind: 'folder' });
    return path === null ? [] : [givenPath(path)];
  }
  const files = (await choose({ webkitdirectory: true })).map((file) => ({ name: file.webkitRelativePath, file }));
  const name = files[0]?.name.split('/')[0];
  return name ? [{ name, within: () => Promise.resolve(files.filter((each) => !SKIPPED.test(each.name))) }] : [];
}

function choose(settings: { multiple?: boolean; accept?: string; webkitdirectory?: boolean }): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, settings);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

async function filesIn(entry: FileSystemEntry, name = entry.name): Promise<NamedFile[]> {
  if (SKIPPED.test(name)) return [];
  if (entry.isFile)
    return [
      { name, file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: NamedFile[][] = [];
  // Each read gives only some of them.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    for (const each of some) found.push(await filesIn(each, `${name}/${each.name}`));
  }
}
