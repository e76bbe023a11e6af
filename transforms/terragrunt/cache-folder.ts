/**
 * Terragrunt 0.18 ran a unit with no `source` in its own folder. Now every unit runs in a copy under .terragrunt-cache,
 * where a relative path leads elsewhere.
 */
import { isAbsolute, resolve } from "node:path";
import {
  backendOfRoot,
  type Context,
  commonFolder,
  declarationAround,
  entryAround,
  entryNamed,
  escapeQuoted,
  headOf,
  isInside,
  literalText,
  type Module,
  modulesUnder,
  quote,
  relativePath,
  type Span,
  type TemplateNode,
  textsOf,
  UNKNOWN_PART,
  type Unit,
} from "../../src/edit/index.ts";

export const OWN_FOLDER = "${get_terragrunt_dir()}/";

/** `../` at the start of a word. */
const CLIMB = /(?<=^|[\s"'=:,(])(?:\.\/)?((?:\.\.(?:[\\/]|$|(?=[\s"';])))+)/g;
const MADE_BY_TOOLS = /^\.(?:terraform|terragrunt|git|opentofu)/;

export function runsInPlace(unit: Unit, { analysis }: Context): boolean {
  return !unit.source && analysis.workspace.holdsModule(unit.folder);
}

/** A `remote_state` block that keeps a local state where it is, for a unit that has none. */
export function localStateBlock(unit: Unit, context: Context): string | undefined {
  const { workspace } = context.analysis;
  const backend = backendOfRoot(workspace.moduleAt(unit.folder));
  if (unit.remoteState || (backend && backend.type !== "local")) return undefined;
  const words = unit
    .blocks("extra_arguments")
    .flatMap(({ body, place }) => textsOf(entryNamed(body, "arguments")?.value, place));
  // No text of an ignored file may be copied.
  const isPrivate = backend !== undefined && workspace.repository.isPrivate(backend.label.file.path);
  if (isPrivate || words.some((word) => /^--?(?:backend-config|state)\b/.test(word))) {
    context.review(headOf(unit.own), {
      message: `This unit gets its local state's path from ${isPrivate ? "a file that git ignores" : "extra_arguments"}. A relative one now leads into .terragrunt-cache, where there is no state.`,
      remedy: `Give the path in remote_state, and start it with ${OWN_FOLDER}.`,
    });
    return undefined;
  }
  const paths = Object.entries({ path: "terraform.tfstate", workspace_dir: "terraform.tfstate.d" })
    .map(([name, usual]) => [name, literalText(entryNamed(backend?.settings, name)?.value) ?? usual] as const)
    .filter(([, path]) => !isAbsolute(path))
    .map(([name, path]) => `${name} = "${OWN_FOLDER}${escapeQuoted(path.replace(/^\.\//, ""))}"`);
  const { files } = workspace.repository.disk.list(unit.folder);
  const name = files.includes("backend.tf") ? "terragrunt-backend.tf" : "backend.tf";
  const generated = backend ? "" : `generate = {\npath = "${name}"\nif_exists = "overwrite_terragrunt"\n}\n\n`;
  return `# Terragrunt runs in a copy of this folder, and the state stays here.\nremote_state {\nbackend = "local"\n\n${generated}config = {\n${paths.join("\n")}\n}\n}`;
}

/** Arguments of the `terraform` block that bring into the copy what the unit reads: folders above it, and hidden files. */
export function copyArguments(unit: Unit, context: Context): string[] {
  const { workspace } = context.analysis;
  const { root, disk } = workspace.repository;
  const modules = [...modulesUnder(workspace.moduleAt(unit.folder), { workspace })].filter(
    (module) => !workspace.isInstalled(module),
  );
  const reached = [
    ...modules.flatMap((module) => foldersReachedBy(module, unit, context)),
    ...foldersReachedBySettings(unit),
  ];
  const outside = reached.find(({ folder }) => !isInside(folder, root));
  if (outside) {
    context.review(outside.at.file.role === "variables" ? outside.at : headOf(unit.own), {
      message: `${relativePath(root, outside.at.file.path)} has a relative path that leaves the repository. Terragrunt now runs this unit in a copy under .terragrunt-cache, where it leads nowhere.`,
      remedy: `Pass the path as an input that starts with ${OWN_FOLDER}.`,
    });
  }
  const top = commonFolder([
    unit.folder,
    ...reached.map(({ folder }) => folder).filter((each) => isInside(each, root)),
  ]);
  const source = `${relativePath(unit.folder, top)}//${relativePath(top, unit.folder)}`;

  const texts = [...modules.flatMap(({ files }) => files), unit.own.file].map(({ text }) => text);
  const { files, folders } = disk.list(unit.folder);
  const hidden = [...files, ...folders]
    .filter((name) => name.startsWith(".") && !MADE_BY_TOOLS.test(name))
    .filter((name) => texts.some((text) => new RegExp(`["/ ]${RegExp.escape(name)}["/ ]`).test(text)));
  return [
    ...(top === unit.folder
      ? []
      : [`# The unit reads files above its folder, so Terragrunt has to copy those too.\nsource = ${quote(source)}`]),
    ...(hidden.length > 0 && context.target !== "0.12" ? [`include_in_copy = [${hidden.map(quote).join(", ")}]`] : []),
  ];
}

interface Reach {
  readonly folder: string;
  readonly at: Span;
}

function foldersReachedBy(module: Module, unit: Unit, { analysis }: Context): Reach[] {
  const values = module.folder === unit.folder ? analysis.workspace.variableFilesOf(module).files : [];
  return [...module.files, ...values]
    .filter(({ text }) => text.includes(".."))
    .flatMap(({ nodes }) => nodes.filter((node) => node.kind === "template"))
    .flatMap((template) => climbsIn(template, module, unit).map((folder) => ({ folder, at: template })));
}

function climbsIn(template: TemplateNode, module: Module, unit: Unit): string[] {
  const argument = entryAround(template)?.name;
  const holder = declarationAround(template)?.kind;
  // The state's path is made absolute instead.
  if (argument === "description" || holder === "terraform") return [];
  return template.parts.flatMap((part, index) => {
    if (part.kind !== "text") return [];
    const previous = template.parts[index - 1];
    const start = previous?.kind === "interpolation" ? template.file.slice(previous.expression ?? previous) : "";
    const text = start.startsWith("path.") ? part.value.replace(/^\//, "") : (start && UNKNOWN_PART) + part.value;
    return [...text.matchAll(CLIMB)].map((match) => {
      const isFromModule =
        (start === "path.module" && match.index === 0) || (holder === "module" && argument === "source");
      return resolve(isFromModule ? module.folder : unit.folder, (match[1] as string).replaceAll("\\", "/"));
    });
  });
}

function foldersReachedBySettings(unit: Unit): Reach[] {
  const blocks = (["extra_arguments", "before_hook", "after_hook"] as const).flatMap((type) => unit.blocks(type));
  return blocks.flatMap(({ body, place }) =>
    body.entries.flatMap(({ value }) =>
      // As later releases evaluate it, with absolute results from find_in_parent_folders.
      textsOf(value, { ...place, settings: { ...place.settings, isLegacy: false } })
        .flatMap((text) => [...text.matchAll(CLIMB)])
        .map((match) => ({ folder: unit.pathOf(match[1] as string), at: value })),
    ),
  );
}
