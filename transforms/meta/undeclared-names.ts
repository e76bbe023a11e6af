import {
  type Context,
  declarationAround,
  defineTransform,
  dependentsIn,
  type Expression,
  isCountAttribute,
  type ReferenceNode,
  staticText,
} from "../../src/edit/index.ts";

/** It only asks, because the declaration may be in a file that a script generates. */
export default defineTransform({
  id: "undeclared-names",
  kind: "required",
  summary: "Ask where 0.11 let code name something that is not declared.",
  why: "0.11 did not check an output's `depends_on`, and took a missing resource in a local value for one with no instances. Later engines reject the module.",
  example: {
    before: 'locals {\n  ids = "${null_resource.gone.*.id}"\n}\n',
    after: "locals {\n  ids = null_resource.gone.*.id\n}\n",
  },

  visit: {
    reference: checkInstances,

    module(module, context) {
      for (const [address, items] of dependentsIn(module)) {
        if (address !== undefined && module.find(address)) continue;
        for (const item of items.filter((each) => each.isLegacy && declarationAround(each)?.kind === "output")) {
          const name = staticText(item);
          if (name) ask(item, name, "0.11 passed over it", "remove this item", context);
        }
      }
    },
  },
});

function checkInstances(reference: ReferenceNode, context: Context): void {
  const { root, text } = reference;
  if (!reference.isLegacy || root === "module" || root === "var" || root === "local") return;
  const isCount = isCountAttribute(reference);
  if (!isCount && !text.includes(".*.")) return;
  if (declarationAround(reference)?.kind !== "local" || context.analysis.references.resolve(reference)) return;
  const value = isCount ? "0" : "[]";
  ask(reference, text, `0.11 took it for ${value}`, `write ${value} in its place`, context);
}

function ask(at: Expression, name: string, onOldEngine: string, otherwise: string, context: Context): void {
  if (context.analysis.workspace.isPartial(context.module)) return;
  context.review(at, {
    message: `${name} names nothing that this module declares. ${onOldEngine}, but later engines reject the module.`,
    remedy: `Correct the name, or ${otherwise}.`,
  });
}
