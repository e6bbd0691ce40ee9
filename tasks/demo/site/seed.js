/** Spreads nearby numbers over all 32 bits, with the finaliser of MurmurHash3. */
export function hash(number) {
  let bits = number;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Whether this visitor gets the cookie banner, as about half do. */
export function showsBanner(seed) {
  return hash(seed) % 2 === 1;
}
