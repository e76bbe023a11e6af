/**
 * Later engines read data sources even in a plan with no refresh. So in the copy each one that would leave the machine
 * is switched off, and its references read what the state recorded for it.
 */
import { join } from "node:path";
import type { SchemaCatalog } from "../../analysis/schema/catalog.ts";
import { hasSecretField } from "../../analysis/schema/field.ts";
import { type Edit, replace, span } from "../../edit/edits.ts";
import type { Name, Node } from "../../syntax/nodes.ts";
import { entryAround, entryNamed, literalText } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import { isObject, unflatten } from "./flatmap.ts";
import { addOverride } from "./isolate.ts";
import type { PrivateCopy } from "./private-copy.ts";
import type { Json, StoredInstance, StoredState } from "./stored-state.ts";

/** These only compute, or read a file. They run, so that a change in their arguments shows. */
const SELF_CONTAINED =
  /^(?:template_file|(?:template_)?cloudinit_config|null_data_source|local_(?:sensitive_)?file|tls_public_key|aws_iam_policy_document|google_iam_policy|aws_arn|ignition_\w+|ct_config)$/;

/** `timestamp()` is not known until an apply, and so this is a value of no known type. */
const UNKNOWN = 'jsondecode(timestamp() == "" ? "0" : "1")';

export const REMOTE_STATE = "terraform_remote_state";

export function staysOnMachine({ type, body }: Declaration): boolean {
  return (
    SELF_CONTAINED.test(type) || (type === REMOTE_STATE && literalText(entryNamed(body, "backend")?.value) === "local")
  );
}

export interface Recordings {
  readonly instances: readonly StoredInstance[];
  readonly remoteStates: ReadonlyMap<string, StoredState>;
  readonly schemas: SchemaCatalog;
  /** The plan refreshes, so a provider may read its data sources too. Programs and backends are still left alone. */
  readonly readsCloud: boolean;
}

/** A local remote state is read from its file only where nothing else is known of it. */
export function recordedSources(
  module: Module,
  { instances, remoteStates, readsCloud }: Omit<Recordings, "schemas">,
): Declaration[] {
  const isKnown = ({ name, address }: Declaration): boolean =>
    remoteStates.has(name) || instances.some((each) => `.${each.address}`.endsWith(`.${address}`));
  return module
    .ofKind("data")
    .filter(
      (source) => module.isFirst(source) && (!readsCloud || source.type === REMOTE_STATE || source.type === "external"),
    )
    .filter((source) => !staysOnMachine(source) || (source.type === REMOTE_STATE && isKnown(source)));
}

/** The first module is the root. One module may be called many times, so each call hands down its own address. */
export function useRecordedData(copy: PrivateCopy, modules: readonly Module[], recordings: Recordings): Edit[] {
  const path = join(copy.folder, "tflift-recorded.json");
  const bySource = Map.groupBy(recordings.instances, ({ address }) => address);
  const values = [...bySource].map(([address, instances]) => [
    address,
    Object.fromEntries(instances.map((instance) => [instance.key ?? 0, valueOfInstance(instance, recordings)])),
  ]);
  const given = [...recordings.remoteStates].map(([name, state]) => [name, outputValues(state)]);
  copy.write(path, JSON.stringify({ sources: Object.fromEntries(values), given: Object.fromEntries(given) }));

  return modules.flatMap((module) => {
    const sources = recordedSources(module, recordings);
    const locals = sources.map((source) => `${localName(source)} = ${recordedValue(module, source, recordings)}`);
    if (sources.length > 0) locals.push(`tflift = jsondecode(file(${JSON.stringify(path)}))`);
    const declarations = `variable "tflift_module" {\ndefault = ""\n}\nlocals {\n${locals.join("\n")}\n}\n`;
    copy.write(join(module.folder, "tflift-recorded.tf"), declarations);

    const isRepeatedBy = (declaration: Declaration, name: string): boolean =>
      module.argument(declaration, name) !== undefined;
    const switches = sources.map(
      (source) =>
        `data "${source.type}" "${source.name}" {\n${isRepeatedBy(source, "for_each") ? "for_each = {}" : "count = 0"}\n}\n`,
    );
    const calls = module.ofKind("module").filter((call) => module.isFirst(call));
    const addresses = calls.map((call) => {
      const key = isRepeatedBy(call, "count")
        ? "[${count.index}]"
        : isRepeatedBy(call, "for_each")
          ? '[\\"${each.key}\\"]'
          : "";
      return `module "${call.name}" {\ntflift_module = "\${var.tflift_module}${call.address}${key}."\n}\n`;
    });
    addOverride(copy, module.folder, [...switches, ...addresses].join(""));
    return redirectReferences(module, sources);
  });
}

function localName({ type, name }: Declaration): string {
  return `tflift_${type}__${name}`;
}

function recordedValue(module: Module, source: Declaration, { schemas, remoteStates, instances }: Recordings): string {
  const stored = `local.tflift.sources["\${var.tflift_module}${source.address}"]`;
  const fields = [...(schemas.find("data", source.type)?.fields ?? [])];
  const secret = JSON.stringify(fields.filter(([, field]) => hasSecretField(field)).map(([name]) => name));
  let one = secret === "[]" ? "one" : `{ for k, v in one : k => contains(${secret}, k) ? sensitive(v) : v }`;
  const isGiven = source.type === REMOTE_STATE && remoteStates.has(source.name);
  const outputs = `local.tflift.given["${source.name}"]`;
  if (isGiven) one = `{ outputs = merge(one.outputs, ${outputs}) }`;

  // A state has no trace of a data source whose count was 0.
  const none = (empty: string): string => (instances.length > 0 ? empty : UNKNOWN);
  if (module.argument(source, "for_each")) return `try({ for key, one in ${stored} : key => ${one} }, ${none("{}")})`;
  const list = `[for one in [for i in range(length(${stored})) : ${stored}[i]] : ${one}]`;
  if (module.argument(source, "count")) return `try(${list}, ${none("[]")})`;
  return `try(${list}[0], ${isGiven ? `{ outputs = ${outputs} }` : UNKNOWN})`;
}

function redirectReferences(module: Module, sources: readonly Declaration[]): Edit[] {
  const byAddress = new Map(sources.map((source) => [source.address, source]));
  const isDependency = (node: Node): boolean => entryAround(node)?.name === "depends_on";
  return module.files.flatMap((file) =>
    file.nodes.flatMap((node) => {
      if (node.kind !== "reference" || node.stepCount < 3) return [];
      const address = span(file, node.start, (node.steps[2] as Name).end);
      const source = byAddress.get(file.slice(address));
      return source && !isDependency(node) ? [replace(address, `local.${localName(source)}`)] : [];
    }),
  );
}

function valueOfInstance({ type, flat, attributes }: StoredInstance, { schemas }: Recordings): Json {
  if (type !== REMOTE_STATE) return flat ? unflatten(flat, schemas.find("data", type)) : (attributes ?? {});
  if (flat) return { outputs: unflatten(flat, undefined) };
  // A state writes a value of no fixed type together with its type.
  const outputs = isObject(attributes) ? attributes.outputs : undefined;
  return { outputs: (isObject(outputs) && outputs.value) || {} };
}

function outputValues({ outputs }: StoredState): Json {
  return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
}
