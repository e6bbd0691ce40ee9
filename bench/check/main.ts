// `check` times the checker on 100,000 lines. `check FOLDER` scores it on the agents of known-defects.csv, cloned in FOLDER.
import { score } from './score.ts';
import { time } from './speed.ts';

const [folder] = process.argv.slice(2);
process.exitCode = (folder ? await score(folder) : time()) ? 0 : 1;
