/** True if any of these assertions holds, or else why none does. */
export async function anyOf(...assertions: (() => unknown)[]): Promise<true | string> {
  const reasons: string[] = [];
  for (const assertion of assertions) {
    try {
      await assertion();
      return true;
    } catch (error) {
      reasons.push(String(error));
    }
  }
  return reasons.join('\n');
}
