import {
  addEntry,
  defineTransform,
  entryNamed,
  type Field,
  headerOf,
  readType,
  rewrite,
  roleOfModule,
} from "../../../src/edit/index.ts";
import { obstacleTo, placeOf } from "../obstacles.ts";
import { commonShape } from "./common-shape.ts";
import { RetypedUses } from "./retyped-uses.ts";

const example = (type: string): string => `variable "disk" {
  type = ${type}

  default = {
    kind = "ssd"
    size = 20
  }
}

output "size" {
  value = var.disk.size
}
`;

const LOOSE_TYPE = /^(?:(?:list|map)\(\s*)*(?:any|string|number|bool|list|map)[\s)]*$/;

export default defineTransform({
  id: "object-types",
  kind: "opt-in",
  summary: "Declare object({…}) for a variable whose every known value has one shape.",
  why: "The engine then reports a missing attribute where the value is given. Each attribute keeps the type that it had, and a map that is never read by a fixed key, such as tags, stays a map.",
  example: { before: example("any"), after: example("object({\n    kind = string\n    size = number\n  })") },

  visit: {
    declaration(variable, context) {
      const { module, analysis, change, note } = context;
      const { body, address } = variable;
      if (variable.kind !== "variable" || !body) return;
      const written = entryNamed(body, "type")?.value;
      if (written && !LOOSE_TYPE.test(written.file.slice(written))) return;
      const declared = readType(written);
      const inputs = analysis.flow.inputsOf(variable);
      const type = commonShape(
        inputs.map(({ value }) => value),
        declared,
        analysis,
      );
      if (!type || !holdsObject(type)) return;
      const { observer, isReadByName } = new RetypedUses(variable, declared, type, analysis);
      if (!isReadByName && (observer || declared.type !== "any")) return;

      const { workspace } = analysis;
      const legacy = inputs.find(({ isLegacy }) => isLegacy);
      const secret = inputs.find(({ file }) => workspace.repository.isPrivate(file.path));
      const hasUnseenFiles = workspace.variableFilesOf(module).unseen.length > 0;
      const hasUnseenCallers = workspace.callsTo(module).length === 0 && roleOfModule(module, workspace) === "child";
      const reason =
        obstacleTo("object-types", variable, [], context) ??
        (legacy && `${placeOf(legacy)} is still 0.11`) ??
        (secret && `${placeOf(secret)} is in a file that git ignores`) ??
        (hasUnseenFiles ? "an excluded variable file may give it another shape" : undefined) ??
        (observer && `${placeOf(observer)} could tell an object from what it gets now, or reads other keys`) ??
        (hasUnseenCallers ? "its callers are not in this repository" : undefined);
      if (reason !== undefined) {
        note(headerOf(variable), {
          message: `${address} keeps its type, because ${reason}.`,
          remedy: "It works as it is.",
        });
        return;
      }

      const text = writeShape(type);
      const description = body.entries[0]?.name === "description" ? body.entries[0] : undefined;
      change(headerOf(variable), written ? rewrite(written, text) : addEntry(body, `type = ${text}`, description), {
        note: {
          message: `${address} now has the attributes of the values in this repository, and an engine drops any other without a word.`,
          remedy: "If it also gets a value from -var or a caller elsewhere, check that value against the type.",
        },
      });
    },
  },
});

function holdsObject(type: Field): boolean {
  return type.element ? holdsObject(type.element) : type.type === "object";
}

function writeShape({ type, element, fields }: Field): string {
  if (fields) return `object({\n${[...fields].map(([name, field]) => `${name} = ${writeShape(field)}\n`).join("")}})`;
  return element ? `${type}(${writeShape(element)})` : type;
}
