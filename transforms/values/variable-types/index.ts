import {
  type Context,
  constantText,
  type Declaration,
  declareType,
  defineTransform,
  isWord,
  type Span,
  Use,
} from "../../../src/edit/index.ts";
import { interfaceNote } from "./interface-note.ts";

export default defineTransform({
  id: "variable-types",
  kind: "required",
  summary: "Give each variable the type that its default and its uses show, and say what changes for callers.",
  why: "Quoted types are gone, and a variable with no type now takes anything, where 0.11 made it a string or went by its default.",
  example: {
    before: 'variable "debug" {\n  default = true\n}\n\nvariable "users" {\n  default = [{ name = "ann" }]\n}\n',
    after:
      'variable "debug" {\n  type    = bool\n  default = true\n}\n\nvariable "users" {\n  type    = list(map(string))\n  default = [{ name = "ann" }]\n}\n',
  },

  visit: {
    variable(variable, context) {
      const { change, module, analysis } = context;
      const { variables } = analysis;
      if (!module.isFirst(variable)) return;
      const isQuoted = variables.typeEntryOf(variable)?.value.kind === "template" && !variable.file.isJson;
      if (!(isQuoted || variables.isUndecided(variable)) || variables.switchTestsOf(variable).length > 0) return;
      change(nameOf(variable), declareType(variable, module, variables.typeOf(variable)));
      if (variables.isUndecided(variable)) askAboutBrokenSwitch(variable, context);
    },

    module(module, { note, analysis }) {
      const { variables, scope } = analysis;
      const typed = module
        .ofKind("variable")
        .filter(
          (each) =>
            module.isFirst(each) && variables.isUndecided(each) && scope.mayChange("variable-types", each.entry),
        );
      const advice = interfaceNote(typed, analysis);
      if (advice) note(nameOf(typed[0] as Declaration), advice);
    },
  },
});

function nameOf(variable: Declaration): Span {
  return { file: variable.file, ...(variable.label ?? variable.entry) };
}

/** The default has one spelling and a comparison has the other, so nothing says which one callers use. */
function askAboutBrokenSwitch(variable: Declaration, { review, analysis: { variables, ownUses } }: Context): void {
  const fallback = variables.defaultOf(variable);
  if (!fallback || (fallback.kind !== "bool" && !isWord(constantText(fallback)))) return;
  const uses = ownUses.ofDeclaration(variable);
  const isFlag = fallback.kind === "bool";
  if (isFlag ? !(uses & Use.wordTest) : !(uses & Use.numberTest) || uses & (Use.wordTest | Use.amount)) return;
  const [failed, passed] = isFlag ? ["an unquoted", "a quoted"] : ["a quoted", "an unquoted"];
  review(fallback, {
    message: `${variable.address} is compared with ${isFlag ? "true or false" : "1 or 0"}. On 0.11 ${passed} boolean could pass that test, but ${failed} one like this default never did. Later engines cannot tell the two apart. The values in sight give what they gave, and ${isFlag ? "an unquoted" : "a quoted"} one from elsewhere may now pass.`,
    remedy: "Decide what the switch should do, write the test as a plain condition, and check every caller's plan.",
  });
}
