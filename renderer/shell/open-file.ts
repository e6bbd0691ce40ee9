import { fromBase64 } from '../data/base64.ts';
import { bridge } from '../data/window.ts';
import type { Workspace } from '../data/workspace.ts';
import type { OpenedFile, Section } from '../parts/section.ts';

type Opener = NonNullable<Section['opens']>;

const LIST = new Intl.ListFormat('en');

export function openersOf(sections: Section[]): Opener[] {
  return sections.flatMap(({ opens }) => opens ?? []);
}

/** Such as `task files (.yaml, .yml) and labels (.csv)`. */
export function describeOpeners(openers: Opener[]): string {
  return LIST.format(
    openers.map(({ kind, extensions }) => `${kind} (${extensions.map((each) => `.${each}`).join(', ')})`),
  );
}

/** Hands files to the sections that take their kinds. */
export class FileOpener {
  private readonly openers: Opener[];
  private readonly workspace: Workspace;

  constructor(sections: Section[], workspace: Workspace) {
    this.openers = openersOf(sections);
    this.workspace = workspace;
  }

  /** Dropped, or chosen in a browser's own dialog. */
  async openFiles(files: File[]): Promise<void> {
    const opened = files.map((file): OpenedFile => ({
      name: file.name,
      path: bridge?.pathOf(file) || undefined,
      content: file,
    }));
    // All are looked at first, so that a drop is taken whole or not at all.
    const takers = opened.map((file) => ({ file, opener: this.openerOf(file.name) }));
    for (const { file, opener } of takers) await opener.open(file, this.workspace);
  }

  /** On the lab's machine. */
  async openPath(path: string): Promise<void> {
    const name = path.split(/[/\\]/).at(-1) ?? path;
    const opener = this.openerOf(name);
    const { base64 } = await this.workspace.source.call('readFile', { path });
    await opener.open({ name, path, content: fromBase64(base64) }, this.workspace);
  }

  async choose(): Promise<void> {
    const extensions = this.openers.flatMap((opener) => opener.extensions);
    if (!bridge) return this.openFiles(await chooseInBrowser(extensions));
    const path = await bridge.call('choosePath', { title: 'Open a file', kind: 'file', extensions });
    if (path !== null) await this.openPath(path);
  }

  private openerOf(name: string): Opener {
    const opener = this.openers.find(({ extensions }) =>
      extensions.some((each) => name.toLowerCase().endsWith(`.${each}`)),
    );
    if (!opener) throw new Error(`Failure Lab cannot open ${name}. It opens ${describeOpeners(this.openers)}.`);
    return opener;
  }
}

function chooseInBrowser(extensions: string[]): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    accept: extensions.map((each) => `.${each}`).join(),
  });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}
