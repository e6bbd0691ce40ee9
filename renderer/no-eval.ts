import { config } from 'zod';

// Zod tries `new Function` as it builds core's schemas, which the app's policy forbids and reports.
config({ jitless: true });
