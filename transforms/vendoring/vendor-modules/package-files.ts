/** Which files of a fetched repository or archive a module needs. */

import { basename, dirname, join, resolve } from "node:path";
import { ancestorsOf, captures, type Disk, isInside, type Module } from "../../../src/edit/index.ts";

export const LICENCE: RegExp = /^(?:licen[cs]e|copying|notice)\b/i;
const PATH_FROM_MODULE = /\bpath\.module\}\/([\w./-]*)/g;

/**
 * The modules' folders, without examples and other modules in them; what they reach through `path.module`; and the
 * licences above them. A link that leads out of the package names a file of this machine, and is left out.
 */
export function filesFor(modules: readonly Module[], top: string, disk: Disk): string[] {
  const under = (folder: string): string[] => {
    const { files, folders } = disk.list(folder);
    const inner = folders.filter((name) => !/^\.(?:git|hg|terraform)$/.test(name));
    return [...files.map((name) => join(folder, name)), ...inner.flatMap((name) => under(join(folder, name)))];
  };
  const paths = modules.flatMap(({ folder, files: code }) => {
    const { files, folders } = disk.list(folder);
    const isPlain = (name: string): boolean => !name.startsWith(".");
    const assets = folders
      .filter(isPlain)
      .map((name) => under(join(folder, name)))
      .filter((inner) => !inner.some((path) => path.endsWith(".tf")));
    const reached = code
      .flatMap(({ text }) => captures(text, PATH_FROM_MODULE))
      .map((path) => resolve(folder, path))
      // The rest of a name may be computed.
      .map((path) => (disk.exists(path) ? path : dirname(path)))
      .filter((path) => isInside(path, top) && !isInside(folder, path))
      .flatMap((path) => (disk.isFile(path) ? path : under(path)));
    const licences = ancestorsOf(folder)
      .filter((each) => isInside(each, top))
      .flatMap((each) => disk.list(each).files.map((name) => join(each, name)))
      .filter((path) => LICENCE.test(basename(path)));
    return [...files.filter(isPlain).map((name) => join(folder, name)), ...assets.flat(), ...reached, ...licences];
  });
  return [...new Set(paths)].filter((path) => isInside(disk.realPath(path), top)).sort();
}
