// What an exported HTML file holds. Its writer and its viewer are of one build, so none of this is versioned.

/** A stretch of one block, once that is unpacked. */
export type Slice = [block: number, start: number, end: number];

export interface PageIndex {
  /** What the page opens at. */
  home: { page: 'run' | 'campaign'; id: string };
  /** The shortest run that was minimised from the exported one. */
  minimized?: { id: string; from: string; actions: number };
  campaigns: string[];
  slices: Slice[];
  /** By `PAGE_FILES` name: the numbers of the slices that make it up. */
  files: Record<string, number[]>;
}

/** Each is JSON, but for blobs and videos. */
export const PAGE_FILES = {
  run: (id: string) => `runs/${id}`,
  events: (run: string) => `events/${run}`,
  readings: (run: string) => `readings/${run}`,
  video: (run: string) => `videos/${run}`,
  campaign: (id: string) => `campaigns/${id}`,
  blob: (id: string) => `blobs/${id}`,
  labels: 'labels',
};

/** The ids of the elements that hold base64. Their `type` says whether it is of gzip. */
export const PAGE_ELEMENTS = {
  viewer: 'viewer',
  index: 'index',
  block: (number: number) => `block-${number}`,
};

export const PACKED_TYPE = 'application/gzip';
export const MEDIA_TYPE = 'application/octet-stream';
