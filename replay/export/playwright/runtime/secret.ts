/** A value that was taken out of the recording, in the encodings that it had there. */
export function secret(name: string, ...encodings: string[]): string {
  const value = process.env[`FAILLAB_SECRET_${name}`];
  if (!value) throw new Error(`Set FAILLAB_SECRET_${name} to the secret that was taken out of the recording.`);
  const json = (text: string): string => JSON.stringify(text).slice(1, -1);
  const encoders: Record<string, (text: string) => string> = {
    json,
    url: encodeURIComponent,
    uri: encodeURI,
    form: (text) => new URLSearchParams({ '': text }).toString().slice(1),
    html: (text) => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`),
    ascii: (text) => json(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    shell: (text) => text.replace(/[^\w@%+=:,./-]/g, '\\$&'),
    quoted: (text) => text.replaceAll("'", `'\\''`),
    bytes: (text) => Buffer.from(text).toString('latin1'),
  };
  return encodings.reduce((text, encoding) => {
    const [, from, to] = /^(\d+)-(\d*)$/.exec(encoding) ?? [];
    return from ? text.slice(Number(from), to ? Number(to) : undefined) : (encoders[encoding]?.(text) ?? text);
  }, value);
}
