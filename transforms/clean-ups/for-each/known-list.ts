/** The one list of strings that an expression gives, wherever its module is run from. State addresses rest on it. */

import {
  type Analysis,
  type Declaration,
  type Expression,
  entryNamed,
  isAutoLoaded,
  isCall,
  type Module,
  memoizeRecursion,
  readType,
  roleOfModule,
  unwrap,
  valueEntryOf,
  writeType,
} from "../../../src/edit/index.ts";
import { placeOf } from "../obstacles.ts";

/** Why a value is not one known thing. */
export interface Doubt {
  readonly reason: string;
}

type Known = string | string[] | Doubt;

const KEEPS_STRINGS = /^(?:any|string|list\((?:any|string)\))$/;

export function knownList(list: Expression, analysis: Analysis): string[] | Doubt {
  const ofNode: (node: Expression) => Known = memoizeRecursion((node) => evaluate(unwrap(node), ofNode, analysis), {
    reason: "its list depends on itself",
  });
  const known = ofNode(list);
  return typeof known === "string" ? { reason: "it counts the characters of a string" } : known;
}

export function isDoubt(known: Known): known is Doubt {
  return typeof known === "object" && "reason" in known;
}

function evaluate(node: Expression, of: (node: Expression) => Known, analysis: Analysis): Known {
  const unknown = { reason: `the value at ${placeOf(node)} is not a list of fixed strings` };
  const fromStrings = (parts: readonly Known[], make: (texts: string[]) => Known): Known =>
    parts.find(isDoubt) ?? (parts.every((part) => typeof part === "string") ? make([...parts]) : unknown);
  if (node.isLegacy) return { reason: `${placeOf(node)} is still 0.11` };
  // The keys would be written into `moved` blocks.
  if (analysis.workspace.repository.isPrivate(node.file.path))
    return { reason: `${placeOf(node)} is in a file that git ignores` };
  if (node.kind === "list") return fromStrings(node.items.map(of), (texts) => texts);
  if (node.kind === "template") {
    if (/\{~|~\}/.test(node.file.slice(node))) return unknown;
    const parts = node.parts.map((part) =>
      part.kind === "text"
        ? part.value
        : part.kind === "interpolation" && part.expression
          ? of(part.expression)
          : unknown,
    );
    return fromStrings(parts, (texts) => texts.join(""));
  }
  if (isCall(node, "split"))
    return fromStrings(node.args.map(of), ([separator, text = ""]) => (separator ? text.split(separator) : unknown));
  if (isCall(node, "concat", "tolist", "flatten") && !node.isExpanded) {
    const lists = node.args.map(of);
    return lists.find(isDoubt) ?? (lists.every(Array.isArray) ? lists.flat() : unknown);
  }

  const [named, ...others] = node.kind === "reference" ? analysis.references.resolveAll(node) : [];
  if (!named || others.length > 0 || named.rest.length > 0) return unknown;
  const { declaration, module } = named;
  if (declaration.kind === "local") return of(valueEntryOf(declaration, module)?.value as Expression);
  if (declaration.kind !== "variable") return unknown;
  const inputs = inputsInForce(declaration, module, analysis);
  if ("reason" in inputs) return inputs;
  const values = inputs.map(of);
  const other = values.findIndex((value) => JSON.stringify(value) !== JSON.stringify(values[0]));
  if (other === -1) return values[0] as Known;
  const places = [inputs[0], inputs[other]].map((input) => placeOf(input as Expression)).join(" and ");
  return values.find(isDoubt) ?? { reason: `${places} give ${declaration.address} different values, or another order` };
}

/** Every value that some run gives the variable. A default that is always overridden is not among them. */
function inputsInForce(variable: Declaration, module: Module, { workspace }: Analysis): Expression[] | Doubt {
  const { address, name } = variable;
  const calls = workspace.callsTo(module);
  if (!KEEPS_STRINGS.test(typeTextOf(variable, module))) return { reason: `${address} is not a list of strings` };
  if (module.argument(variable, "sensitive") ?? module.argument(variable, "ephemeral"))
    return { reason: `${address} is sensitive, and so cannot name instances` };
  if (calls.length === 0 && roleOfModule(module, workspace) === "child")
    return { reason: `its callers, which give ${address}, are not in this repository` };
  if (workspace.units.running(module.folder).length > 0)
    return { reason: `Terragrunt may give ${address} another value` };

  const { files, unseen } = workspace.variableFilesOf(module);
  if (unseen.length > 0) return { reason: `an excluded variable file may give ${address} another value` };
  const givenIn = (isAutomatic: boolean): (Expression | undefined)[] =>
    files.filter(({ path }) => isAutoLoaded(path) === isAutomatic).map(({ body }) => entryNamed(body, name)?.value);
  const automatic = givenIn(true).filter((value) => value !== undefined);
  const named = givenIn(false);
  const fallback = module.argument(variable, "default")?.value;
  const asRoot = (named.length > 0 ? named : [undefined]).flatMap((value) => {
    const given = value ? [value, ...automatic] : automatic;
    return given.length > 0 ? given : [fallback];
  });
  const inputs = [
    ...calls.map(({ caller, declaration }) => caller.argument(declaration, name)?.value ?? fallback),
    ...(calls.length === 0 || files.length > 0 ? asRoot : []),
  ];
  return inputs.every((input) => input !== undefined)
    ? inputs
    : { reason: `${address} gets its value from outside the code` };
}

function typeTextOf(variable: Declaration, module: Module): string {
  const type = module.argument(variable, "type")?.value;
  return isCall(type, "tuple") ? "tuple" : writeType(readType(type));
}
