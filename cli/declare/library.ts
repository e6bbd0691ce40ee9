import type { AddCommand } from './declaration.ts';

export function declareLibrary(_command: AddCommand, _agent: string[]): void {}
