import { useSyncExternalStore } from 'react';

/** A value that lives outside React, for components to follow. */
export class Store<T> {
  value: T;
  private readonly listeners = new Set<() => void>();

  constructor(value: T) {
    this.value = value;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  update(change: Partial<T>): void {
    this.value = { ...this.value, ...change };
    for (const listener of this.listeners) listener();
  }
}

/** Draws again only when what is picked changes. */
export function usePicked<T, Picked>(store: Store<T>, pick: (value: T) => Picked): Picked {
  return useSyncExternalStore(store.subscribe, () => pick(store.value));
}

/** Draws again only when this one field changes. */
export function useField<T, K extends keyof T>(store: Store<T>, field: K): T[K] {
  return usePicked(store, (value) => value[field]);
}
