const KEPT_MS = 60_000;

/** Hands the reader a file. The window asks where to save it; a browser does as it is set to. */
export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}
