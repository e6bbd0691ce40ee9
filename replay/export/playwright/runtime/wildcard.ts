/** Any part of a text will do, and `*` stands for any characters. */
export function wildcard(pattern: string): RegExp {
  return new RegExp(pattern.replace(/[\\^$.|?+()[\]{}]/g, '\\$&').replace(/\*+/g, '.*'));
}
