/** Where each fetched package goes in the repository, and the files that make up its copy. */

import { basename, join, relative, sep } from "node:path";
import {
  code,
  copyFile,
  describeSource,
  type Edit,
  entryNamed,
  fetchedCalls,
  hashOf,
  isInside,
  isTextEdit,
  isWrittenFor011,
  type Module,
  modulesUnder,
  quote,
  type RemoteCall,
  removeEntry,
  renameSetting,
  type TextEdit,
  type Workspace,
} from "../../../src/edit/index.ts";
import { filesFor, LICENCE } from "./package-files.ts";

const PICTURE = /\.(?:png|jpe?g|gif|ico|pdf)$/i;

export interface Fetched extends Pick<RemoteCall, "source" | "child" | "installation"> {
  /** Absent where its folder holds nothing else. */
  readonly isOfPackage?: (path: string) => boolean;
}

export interface Copy {
  /** The module's new folder. */
  readonly folder: string;
  readonly edits: readonly Edit[];
  /** The new paths of the files that have to be copied by other means: they are binary, or git would ignore them. */
  readonly missing: readonly string[];
  readonly hasLicence: boolean;
}

/** The copies of one run. Calls to the same release share one, wherever it was fetched. */
export class Copies {
  readonly #workspace: Workspace;
  readonly #home: string;
  /** By the release that they hold. */
  readonly #folders = new Map<string, string>();
  /** By new path, so that a file which two changes need is one edit. */
  readonly #edits = new Map<string, Edit>();

  constructor(workspace: Workspace, home: string) {
    this.#workspace = workspace;
    this.#home = home;
  }

  /** With the remote modules that it calls in turn, as far as they are written for 0.11. */
  of(call: Fetched, above: readonly Module[] = []): Copy {
    const workspace = this.#workspace;
    const { repository } = workspace;
    const { disk } = repository;
    const top = topOf(call, workspace);
    const placeOf = (path: string): string => join(this.#folderFor(call), relative(top, path));
    const modules = [...modulesUnder(call.child, { workspace })].filter(({ folder }) => isInside(folder, top));
    const nested = modules
      .flatMap((module) => fetchedCalls(module, workspace))
      .filter(({ child }) => !above.includes(child) && isWrittenFor011(child, workspace))
      .map((inner) => ({ inner, copy: this.of(inner, [...above, inner.child]) }));
    const repointed = nested.flatMap(({ inner, copy }) => pointAt(inner, placeOf(inner.caller.folder), copy.folder));

    const paths = filesFor(modules, top, disk).filter((path) => call.isOfPackage?.(path) ?? true);
    const missing = nested.flatMap(({ copy }) => copy.missing);
    const edits = paths.flatMap((path) => {
      const place = placeOf(path);
      const text = disk.readIfPossible(path);
      if (disk.exists(place)) return [];
      if (text === undefined || !repository.isEditable(place)) {
        if (
          !PICTURE.test(path) ||
          modules.some(({ files }) => files.some((file) => file.text.includes(basename(path))))
        )
          missing.push(place);
        return [];
      }
      const own = repointed.filter(isTextEdit).filter(({ span }) => span.file.path === disk.realPath(path));
      const isExecutable = ((disk.stat(path)?.mode ?? 0) & 0o100) !== 0;
      return [this.#edits.getOrInsertComputed(place, () => copyFile(place, applied(text, own), isExecutable))];
    });
    return {
      folder: placeOf(call.child.folder),
      edits: [...edits, ...nested.flatMap(({ copy }) => copy.edits)],
      missing,
      hasLicence: paths.some((path) => LICENCE.test(basename(path))),
    };
  }

  /** Named for the package and its release. Another package of that name gets a suffix. */
  #folderFor({ source, installation }: Fetched): string {
    const [address = "", ref] = describeSource(source).split(/\?re[fv]=/);
    const origin = address.replace(/(?<![:/])\/\/.*/, "").replace(/\/$/, "");
    const release = installation.version ?? ref;
    return this.#folders.getOrInsertComputed(`${origin}\0${release}`, (key) => {
      const steps = origin.replace(/\.(?:git|zip|tgz|tar\.\w+)$/, "").split(/[/:]/);
      const words = [...(installation.version ? steps.slice(-2).toReversed() : steps.slice(-1)), release ?? []].flat();
      const folder = join(this.#home, words.join("-").replace(/[^\w.-]+|^\./g, "-"));
      const isTaken =
        this.#folders.values().some((each) => each === folder) || this.#workspace.repository.disk.exists(folder);
      return isTaken ? `${folder}-${hashOf("sha256", key, "hex").slice(0, 6)}` : folder;
    });
  }
}

/** An archive from a registry has all of its files in one folder. */
function topOf({ installation: { packageFolder, folder } }: Fetched, { repository }: Workspace): string {
  const { files, folders } = repository.disk.list(packageFolder);
  const isWrapped = files.length === 0 && folders.length === 1 && folder !== packageFolder;
  return isWrapped ? join(packageFolder, folders[0] as string) : packageFolder;
}

/** Makes a call in the folder `from` a local one. Its name stays, and so does every address. */
export function pointAt({ caller, declaration }: RemoteCall, from: string, folder: string): Edit[] {
  const path = relative(from, folder).replaceAll(sep, "/");
  return caller.definitionsOf(declaration).flatMap(({ body }) => {
    const [source, version] = [entryNamed(body, "source"), entryNamed(body, "version")];
    const value = quote(path.startsWith("../") ? path : `./${path}`);
    return [...(source ? [renameSetting(source, "source", value)] : []), ...(version ? [removeEntry(version)] : [])];
  });
}

/** The engine edits only the repository's files, so the edits to a fetched one go into its copy here. */
function applied(text: string, edits: readonly TextEdit[]): string {
  const textOf = ({ fragment }: TextEdit): string =>
    code`${fragment}`.pieces
      .map((piece) => (typeof piece === "string" ? piece : piece.span.file.slice(piece.span)))
      .join("");
  return edits
    .toSorted((a, b) => b.span.start - a.span.start)
    .reduce((result, edit) => result.slice(0, edit.span.start) + textOf(edit) + result.slice(edit.span.end), text);
}
