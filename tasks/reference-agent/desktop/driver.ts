import type { Connect } from '../driver.ts';

export const connectDesktop: Connect = () => Promise.reject(new Error('This agent cannot drive a desktop.'));
