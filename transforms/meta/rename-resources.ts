import {
  type Analysis,
  addressWith,
  type Declaration,
  defineTransform,
  headerOf,
  isStateful,
  type Module,
  renameEverywhere,
  renamesIn,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "rename-resources",
  kind: "opt-in",
  summary: "Rename resources and module calls whose names start with a digit.",
  why: "Later engines reject such a name. A rename destroys the resource unless its state moves first, which only 0.11 can do, so without this transform the module stays untouched.",
  example: {
    before: 'resource "null_resource" "5xx" {}\n\noutput "id" {\n  value = "${null_resource.5xx.id}"\n}\n',
    after: 'resource "null_resource" "_5xx" {}\n\noutput "id" {\n  value = null_resource._5xx.id\n}\n',
  },

  blockers(module, analysis) {
    return statefulRenames(module, analysis).map(([declaration, name]) => [
      headerOf(declaration),
      {
        message: `Later engines reject the name of ${declaration.address}, and renaming it would plan a destroy unless its state moves first. This module stays on 0.11, untouched.`,
        remedy: `With 0.11 and the old code, run ${moveCommand(declaration, name)} in each state (\`tflift steps --with rename-resources\` prints the full addresses). Then run tflift --with rename-resources.`,
      },
    ]);
  },

  visit: {
    module(module, { analysis, change }) {
      for (const [declaration, name] of statefulRenames(module, analysis)) {
        change(headerOf(declaration), renameEverywhere(declaration, name, analysis), {
          note: {
            message: `${declaration.address} is now ${addressWith(declaration, name)}. It is destroyed unless its state has moved.`,
            remedy: `Before any later engine writes a state, run ${moveCommand(declaration, name)} in it, with 0.11 and the old code.`,
          },
        });
      }
    },
  },
});

function statefulRenames(module: Module, analysis: Analysis): [Declaration, string][] {
  return [...renamesIn(module, analysis)].filter(([declaration]) => isStateful(declaration));
}

function moveCommand(declaration: Declaration, name: string): string {
  return `\`terraform state mv ${declaration.address} ${addressWith(declaration, name)}\``;
}
