import {
  defineTransform,
  type Expression,
  entryNamed,
  needsJsonString,
  outsideReadsOf,
  respell,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "destroy-provisioners",
  kind: "required",
  summary: "Have a destroy-time provisioner read self, where the resource stores the value that it needs.",
  why: "Since 0.13 such a provisioner and its connection may read nothing but the resource itself.",
  example: {
    before:
      'resource "null_resource" "a" {\n  triggers = {\n    pool = "${var.pool}"\n  }\n\n  provisioner "local-exec" {\n    when    = "destroy"\n    command = "leave ${var.pool}"\n  }\n}\n',
    after:
      'resource "null_resource" "a" {\n  triggers = {\n    pool = var.pool\n  }\n\n  provisioner "local-exec" {\n    when    = destroy\n    command = "leave ${self.triggers.pool}"\n  }\n}\n',
  },

  visit: {
    resource(resource, context) {
      if (!entryNamed(resource.body, "provisioner")) return;
      const { replaced, left } = outsideReadsOf(resource, context.module, context.analysis);
      const edits = [...replaced].map(([node, self]) =>
        respell(node, needsJsonString(node) ? JSON.stringify(`\${${self}}`) : self),
      );
      const [first] = left;
      if (edits.length > 0) {
        context.change([...replaced.keys()][0] as Expression, edits, {
          note: {
            message: `When ${resource.address} is destroyed, its provisioner now gets the values that it was created with, and not the current ones.`,
            remedy: "Nothing, unless it relied on the new value while the resource was being replaced.",
          },
        });
      }
      if (!first) return;
      const names = [...new Set(left.map((reference) => reference.text))].join(", ");
      context.review(first, {
        message: `A destroy-time provisioner of ${resource.address}, or its connection, reads ${names}. 0.12 warns about that, and later engines reject it.`,
        remedy:
          "Store each value in the resource and read it through self, or run the command outside Terraform. A new trigger replaces the resource, which runs this provisioner.",
      });
    },
  },
});
