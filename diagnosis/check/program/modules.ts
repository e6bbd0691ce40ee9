// Which of the project's files an import means.
import { topOf, type SourceFile, type Variable } from './scope.ts';

const EXTENSION = /\.(pyi?|[cm]?[jt]sx?)$/;
const MOST_HOPS = 8;

export class Modules {
  /** By path less its extension, and an index file by its folder too. */
  private readonly byPath = new Map<string, SourceFile>();
  private readonly byLastName = new Map<string, string[]>();
  private readonly packages: ReadonlyMap<string, string>;

  /** `packages` gives the folder of each package of a monorepo. */
  constructor(files: readonly SourceFile[], packages: ReadonlyMap<string, string>) {
    this.packages = packages;
    for (const file of files) {
      const path = file.path.replace(EXTENSION, '');
      for (const each of new Set([path, path.replace(/(^|\/)(__init__|index)$/, '')])) {
        if (each === path || !this.byPath.has(each)) this.byPath.set(each, file);
        const last = each.slice(each.lastIndexOf('/') + 1);
        this.byLastName.set(last, [...(this.byLastName.get(last) ?? []), each]);
      }
    }
  }

  find(module: string, from: SourceFile): SourceFile | undefined {
    return from.language === 'python' ? this.python(module, from) : this.script(module, from);
  }

  /** The variable that an imported one stands for: itself, if it comes from a library. */
  resolve(variable: Variable, hops = 0): Variable {
    const { imported, scope } = variable;
    if (!imported || !scope || variable.module || hops > MOST_HOPS) return variable;
    const { module, name } = imported;
    const file = this.find(module, scope.file);
    const exported = file && name !== '*' ? this.exported(name, file, hops + 1) : undefined;
    if (exported && exported !== variable) return exported;
    const submodule = `${module}${module.endsWith('.') ? '' : '.'}${name}`;
    variable.module =
      name === '*' || name === 'default'
        ? file
        : scope.file.language === 'python'
          ? this.find(submodule, scope.file)
          : undefined;
    return variable;
  }

  exported(name: string, file: SourceFile, hops = 0): Variable | undefined {
    const own = topOf(file).variables.get(name);
    if (own) return this.resolve(own, hops);
    for (const forward of hops > MOST_HOPS ? [] : file.forwards) {
      const found = this.exported(name, forward, hops + 1);
      if (found) return found;
    }
    return undefined;
  }

  private python(module: string, from: SourceFile): SourceFile | undefined {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const path = module.slice(dots).replaceAll('.', '/');
    if (dots > 0) return this.byPath.get(joined(from.path, `${'../'.repeat(dots - 1)}${path}`));
    // A package's own `llm/openai/` is not the library: a root of imports is never itself a package.
    const found = this.nearest(
      path,
      from,
      (root) =>
        !this.byPath.get(root)?.path.endsWith('__init__.py') ||
        root === '' ||
        from.path === `${root}/${from.path.split('/').at(-1) ?? ''}`,
    );
    return found === from ? undefined : found;
  }

  private script(module: string, from: SourceFile): SourceFile | undefined {
    const path = module.replace(EXTENSION, '');
    if (path.startsWith('.')) return this.byPath.get(joined(from.path, path));
    const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(path) ?? [];
    const folder = this.packages.get(name);
    if (folder !== undefined)
      return ['src/', '', 'lib/'].map((inner) => this.byPath.get(joined(`${folder}/`, inner + rest))).find(Boolean);
    // An alias such as `@/tools` or `~/tools`.
    const aliased = /^[@~#]\/(.+)/.exec(path)?.[1];
    return aliased === undefined ? undefined : this.nearest(aliased, from, () => true);
  }

  private nearest(path: string, from: SourceFile, isRoot: (folder: string) => boolean): SourceFile | undefined {
    const [best] = (this.byLastName.get(path.slice(path.lastIndexOf('/') + 1)) ?? [])
      .filter((each) => `/${each}`.endsWith(`/${path}`) && isRoot(each.slice(0, -path.length).replace(/\/$/, '')))
      .sort((a, b) => sharedFolders(b, from.path) - sharedFolders(a, from.path));
    return best === undefined ? undefined : this.byPath.get(best);
  }
}

export function sharedFolders(one: string, other: string): number {
  const [a, b] = [one.split('/').slice(0, -1), other.split('/').slice(0, -1)];
  const first = a.findIndex((folder, index) => folder !== b[index]);
  return first < 0 ? a.length : first;
}

/** A path that is relative to a file's folder. */
function joined(file: string, relative: string): string {
  const folders = file.split('/').slice(0, -1).filter(Boolean);
  for (const part of relative.split('/')) {
    if (part === '..') folders.pop();
    else if (part !== '.' && part !== '') folders.push(part);
  }
  return folders.join('/');
}
