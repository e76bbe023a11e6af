import {
  type Analysis,
  code,
  declarationAround,
  defineTransform,
  describeArgument,
  type EntryNode,
  type Expression,
  entryNamed,
  isCall,
  isReferenceTo,
  isWithin,
  type Node,
  type ObjectNode,
  ownerOf,
  rewrite,
  type Unit,
} from "../../src/edit/index.ts";

/** The attribute in which a data source's argument shows again, where it has another name. */
const ECHOES: ReadonlyMap<string, string> = new Map([
  ["null_data_source.inputs", "outputs"],
  ["external.query", "result"],
  ["template_cloudinit_config.content", "rendered"],
]);

/** Shell words after which a relative path means something else. */
const LEAVES_FOLDER = /(?:^|[\s;&|("]|\\n)(?:cd|pushd|ln -\w*s\w*|-C|docker run)\s|file:\/\//;

export default defineTransform({
  id: "stored-paths",
  kind: "required",
  summary: "Keep `path.module` absolute where the state stores it, or a command reads it from another folder.",
  why: "It was absolute on 0.11 and is now relative, so a stored path changes. A path that is only opened does not need this.",
  example: {
    before:
      'resource "local_file" "hosts" {\n  filename = "${path.module}/hosts"\n  content  = "${file("${path.module}/hosts.in")}"\n}\n',
    after:
      'resource "local_file" "hosts" {\n  filename = "${abspath(path.module)}/hosts"\n  content  = file("${path.module}/hosts.in")\n}\n',
  },

  visit: {
    reference(path, { change, review, analysis }) {
      if (!path.isLegacy || !isReferenceTo(path, "path.module", "path.root", "path.cwd")) return;
      const sink = storedIn(path, analysis);
      const { workspace } = analysis;
      if (sink && workspace.modulesOf(path.file).some(({ folder }) => movesToCache(workspace.units.at(folder)))) {
        review(path, {
          message: `Terragrunt now runs this unit in a copy under .terragrunt-cache, so this path and ${describeArgument(sink)} change.`,
          remedy: "To keep it, read the folder from a variable, and set that to get_terragrunt_dir() in inputs.",
          cause: sink,
        });
      }
      if (isReferenceTo(path, "path.cwd")) return;
      const isChild = workspace.modulesOf(path.file).some((module) => workspace.callsTo(module).length > 0);
      const isLost = sink && isChild && isReferenceTo(path, "path.module");
      if (isLost) {
        review(path, {
          message: `On 0.11 this was an absolute path under .terraform/modules, with a hash in it. It is now the module's own folder, so ${describeArgument(sink)} changes.`,
          remedy: "No expression gives the old path. Accept the change, or add that argument to ignore_changes.",
          cause: sink,
        });
      }
      // A path that changes either way is best left relative: it does not change again from one checkout to the next.
      if ((sink && !isLost) || isOpenedFromElsewhere(path, analysis))
        change(path, rewrite(path, code`abspath(${path})`), { meaning: "On 0.11 this path was absolute." });
    },
  },
});

/** Terragrunt 0.18 ran a unit with no source in its own folder. */
function movesToCache(unit: Unit | undefined): boolean {
  return unit?.own.isLegacy === true && !unit.source;
}

/** The first argument or output in which the path ends up in a state. */
function storedIn(path: Expression, analysis: Analysis, seen = new Set<Node>()): EntryNode | undefined {
  seen.add(path);
  for (const sink of analysis.flow.sinksOf(path, keepsFolder)) {
    const holder = declarationAround(sink);
    if (holder?.kind === "output" || (holder?.kind === "resource" && !isInProvisioner(sink))) return sink;
    if (holder?.kind !== "data") continue;
    // A data source hands its arguments on, as `archive_file` does its `output_path`.
    const name = ECHOES.get(`${holder.type}.${sink.name}`) ?? sink.name;
    const echoes = analysis.references
      .to(holder)
      .filter((reference) => !seen.has(reference) && reference.steps.slice(3).some(({ text }) => text === name));
    const stored = echoes.map((echo) => storedIn(echo, analysis, seen)).find((entry) => entry !== undefined);
    if (stored) return stored;
  }
  return undefined;
}

/** The path is given to a program that runs in another folder, or that changes to one before it gets to the path. */
function isOpenedFromElsewhere(path: Expression, { flow }: Analysis): boolean {
  return [...flow.sinksOf(path, keepsFolder)].some((sink) => {
    if (sink.name === "working_dir") return false;
    const body = sink.parent as ObjectNode;
    if (entryNamed(body, "working_dir")) return true;
    const command = entryNamed(body, "command");
    if (!command || !isInProvisioner(sink)) return false;
    const end = isWithin(path, command) ? path.start : command.end;
    const before = command.file.text.slice(command.value.start, end);
    // The path that `cd` itself is given is read from where the command started.
    return LEAVES_FOLDER.test(before.replace(/(?:cd|pushd|-C)\s+(?:\\?["'])?\$\{\s*$/, ""));
  });
}

function keepsFolder(operand: Node): boolean {
  const { parent } = operand;
  if (parent?.kind !== "call") return true;
  const isLastStepOnly =
    isCall(parent, "basename") && operand.kind === "template" && /\/[^/.}][^/}]*"$/.test(operand.file.slice(operand));
  return !/^(?:file|templatefile|abspath)/.test(parent.name.text) && !isLastStepOnly;
}

function isInProvisioner(entry: EntryNode): boolean {
  const owner = ownerOf(entry.parent as ObjectNode);
  return owner !== undefined && (owner.name === "provisioner" || owner.name === "connection" || isInProvisioner(owner));
}
