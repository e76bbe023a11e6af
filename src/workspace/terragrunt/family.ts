/** The files for Terragrunt 0.18 that have to convert together, their new names, and what stands in the way. */
import { basename, dirname, join } from "node:path";
import { memoizeWeakly } from "../../support/memoize.ts";
import { relativePath } from "../../support/paths.ts";
import type { Span } from "../../syntax/nodes.ts";
import { entryNamed } from "../../syntax/tree.ts";
import type { Repository } from "../repository.ts";
import { type Settings, UNIT_FILES } from "./settings.ts";
import type { Unit } from "./unit.ts";

/** Units that share an included file or a variable file. Neither Terragrunt could run them half converted. */
export interface Family {
  readonly files: readonly Settings[];
  readonly units: readonly Unit[];
}

export interface Obstacle {
  readonly at: Span;
  readonly message: string;
  readonly remedy: string;
}

const parentsIn = memoizeWeakly(({ units }: Family) => new Set(units.map(({ parent }) => parent?.file)));

export function isParent({ file }: Settings, family: Family): boolean {
  return parentsIn(family).has(file);
}

export function newPathOf(settings: Settings, family: Family): string {
  const { path } = settings.file;
  // terragrunt.hcl would make a unit of it.
  if (basename(path) === "terragrunt.tfvars") return join(dirname(path), "root.hcl");
  if (!UNIT_FILES.includes(basename(path))) return `${path.replace(/\.tfvars$/, "")}.hcl`;
  return join(dirname(path), isParent(settings, family) ? "root.hcl" : "terragrunt.hcl");
}

/** The word `terragrunt`, or the start of a file that holds only settings. */
export function headOf({ file, body }: Settings): Span {
  return body.parent?.kind === "entry" ? body.parent.key : { file, start: 0, end: 0 };
}

export const obstacleTo = memoizeWeakly((family: Family, repository: Repository): Obstacle | undefined =>
  [
    ...family.units.map((unit) => obstacleInUnit(unit, repository)),
    ...family.files.map((settings) => obstacleInFile(settings, family, repository)),
  ].find((obstacle) => obstacle !== undefined),
);

function obstacleInUnit({ path, own, parent, lacksParent }: Unit, { root }: Repository): Obstacle | undefined {
  const at = entryNamed(own.body, "include")?.key ?? headOf(own);
  if (own.file.isJson)
    return { at, message: "Terragrunt's settings are written in JSON here", remedy: "Write them in HCL" };
  if (path !== own.file.path) {
    const link = relativePath(root, path);
    return { at: headOf(own), message: `${link} is a link to this file`, remedy: "Put a copy in the link's place" };
  }
  if (lacksParent)
    return { at, message: "The included file is not there, or holds no settings", remedy: "Put it in place" };
  if (parent && entryNamed(parent.body, "include"))
    return { at, message: "The included file includes another, which no Terragrunt allows", remedy: "Merge the two" };
  return undefined;
}

function obstacleInFile(settings: Settings, family: Family, repository: Repository): Obstacle | undefined {
  const { file } = settings;
  const at = headOf(settings);
  const path = newPathOf(settings, family);
  const name = basename(path);
  if (entryNamed(file.body, "terragrunt"))
    return { at, message: "This file has two terragrunt blocks", remedy: "Merge them" };
  if (repository.disk.exists(path))
    return { at, message: `This file has to become ${name}, which exists`, remedy: "Keep one of the two" };
  if (repository.isPrivate(file.path) === repository.isPrivate(path)) return undefined;
  return repository.isPrivate(path)
    ? { at, message: `This file has to become ${name}, which git would ignore`, remedy: "Change .gitignore" }
    : {
        at,
        message: `git ignores this file, and would not ignore it as ${name}`,
        remedy: `If it holds secrets, ignore ${name} too. If git tracks it anyway, add !${basename(file.path)} to .gitignore`,
      };
}
