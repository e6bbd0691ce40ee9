#!/usr/bin/env node
await import(new URL('../dist/engine/cli.js', import.meta.url).href);
