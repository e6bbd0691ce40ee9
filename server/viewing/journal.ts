/** Values by id, each with the revision at which it last changed or went. */
export class Journal<T> {
  private readonly values = new Map<string, T>();
  private readonly revisions = new Map<string, number>();
  private readonly nextRevision: () => number;

  constructor(nextRevision: () => number) {
    this.nextRevision = nextRevision;
  }

  get(id: string): T | undefined {
    return this.values.get(id);
  }

  ids(): string[] {
    return [...this.values.keys()];
  }

  all(): T[] {
    return [...this.values.values()];
  }

  /** Undefined removes it. */
  set(id: string, value: T | undefined): void {
    if (value !== undefined) this.values.set(id, value);
    else if (!this.values.delete(id)) return;
    this.revisions.set(id, this.nextRevision());
  }

  revisionOf(id: string): number {
    return this.revisions.get(id) ?? 0;
  }

  changedSince(revision: number): string[] {
    const changed: string[] = [];
    for (const [id, at] of this.revisions) if (at > revision) changed.push(id);
    return changed;
  }
}
