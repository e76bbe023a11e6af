import {
  backendsIn,
  blocksNamed,
  type Context,
  defineTransform,
  type EntryNode,
  entryNamed,
  isReferenceTo,
  modulesUnder,
  type ObjectNode,
  replace,
  span,
} from "../../src/edit/index.ts";

const example = (header: string): string =>
  `terraform {\n  ${header} {\n    hostname     = "app.terraform.io"\n    organization = "example"\n\n    workspaces {\n      name = "app"\n    }\n  }\n}\n`;

export default defineTransform({
  id: "cloud-block",
  kind: "opt-in",
  targets: ["terraform", "opentofu"],
  summary: 'Replace backend "remote" with a cloud block, where the two mean the same.',
  why: "Both engines still have the remote backend, and Terraform cannot move a state back out of cloud, so this is a choice.",
  example: { before: example('backend "remote"'), after: example("cloud") },

  visit: {
    declaration(declaration, context) {
      for (const { type, label, settings, isOwnState } of backendsIn(declaration)) {
        if (type !== "remote" || !isOwnState || !settings) continue;
        const obstacle = obstacleTo(settings, context);
        if (obstacle) {
          context.review(label, {
            message: `This backend stays, because a cloud block would not be the same: ${obstacle}.`,
            remedy: "Keep the remote backend, which both engines support, or convert it by hand.",
          });
          continue;
        }
        const { file, start } = settings.parent as EntryNode;
        context.change(label, replace(span(file, start, label.end), "cloud"), {
          note: {
            message: "This is now a cloud block, for the same remote workspace.",
            remedy: "Run init once in each checkout. Terraform cannot move a state from cloud to another backend.",
          },
        });
      }
    },
  },
});

function obstacleTo(settings: ObjectNode, { module, analysis }: Context): string | undefined {
  const [workspaces] = blocksNamed(settings, "workspaces");
  if (entryNamed(workspaces?.body, "prefix")) return "it has no prefix, and tags would rename every workspace";
  if (!entryNamed(settings, "organization") || !entryNamed(workspaces?.body, "name"))
    return "it takes no settings from -backend-config";
  if (settings.file.isJson) return "tflift does not restructure JSON";
  if (module.ofKind("terraform").flatMap(backendsIn).length > 1) return "another file also sets the backend";
  const readsName = [...modulesUnder(module, analysis)]
    .flatMap(({ files }) => files)
    .some(({ nodes }) => nodes.some((node) => isReferenceTo(node, "terraform.workspace", "terraform.env")));
  return readsName ? 'terraform.workspace would change from "default" to the remote name' : undefined;
}
