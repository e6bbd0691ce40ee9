import { PAGE_ELEMENTS, type PageIndex, type Slice } from '../../core/exported-page.ts';
import { stored, unpacked } from './unpack.ts';

/** The files inside this page. A block is unpacked when it is first needed. */
export class PageFiles {
  readonly index: PageIndex;
  private readonly blocks = new Map<number, Promise<Blob>>();

  static async open(): Promise<PageFiles> {
    return new PageFiles(JSON.parse(await (await unpacked(PAGE_ELEMENTS.index)).text()) as PageIndex);
  }

  private constructor(index: PageIndex) {
    this.index = index;
  }

  has(name: string): boolean {
    return name in this.index.files;
  }

  /** `lacking` is the message for a file that the page does not hold. */
  async read(name: string, lacking: string): Promise<Blob> {
    const slices = this.slicesOf(name);
    if (!slices) throw new Error(lacking);
    return new Blob(
      await Promise.all(slices.map(async ([block, ...range]) => (await this.block(block)).slice(...range))),
    );
  }

  async json<T>(name: string, lacking: string): Promise<T> {
    return JSON.parse(await (await this.read(name, lacking)).text()) as T;
  }

  /** Media has a block to itself and is not compressed, so it can be had at once. */
  media(name: string, type: string): Blob {
    return new Blob(
      this.slicesOf(name)?.map(([block]) => stored(PAGE_ELEMENTS.block(block))),
      { type },
    );
  }

  private slicesOf(name: string): Slice[] | undefined {
    return this.index.files[name]?.map((number) => this.index.slices[number] as Slice);
  }

  private block(number: number): Promise<Blob> {
    const block = this.blocks.get(number) ?? unpacked(PAGE_ELEMENTS.block(number));
    this.blocks.set(number, block);
    return block;
  }
}
