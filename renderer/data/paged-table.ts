import type { Table } from 'dexie';

/** A browser reads a few long strings many times faster than thousands of small objects. */
const PAGES = 64;

/** Rows as JSON, spread over pages by their ids. */
export type PagedTable = Table<{ page: number; rows: string }, number>;

export async function readPages<T>(table: PagedTable): Promise<T[]> {
  return (await table.toArray()).flatMap(({ rows }) => JSON.parse(rows) as T[]);
}

/** Writes the pages of the rows that have changed or gone. */
export async function writePages(table: PagedTable, rows: { id: string }[], changed: string[]): Promise<void> {
  const pages = new Map(changed.map((id) => [pageOf(id), [] as unknown[]]));
  for (const row of rows) pages.get(pageOf(row.id))?.push(row);
  await table.bulkPut([...pages].map(([page, held]) => ({ page, rows: JSON.stringify(held) })));
}

function pageOf(id: string): number {
  let hash = 0;
  for (let at = 0; at < id.length; at++) hash = (hash * 31 + id.charCodeAt(at)) >>> 0;
  return hash % PAGES;
}
