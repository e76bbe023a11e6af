import { backendsIn, blocksNamed, defineTransform, type Name, span } from "../../src/edit/index.ts";

const BACKENDS = ["artifactory", "atlas", "etcd", "etcdv3", "manta", "swift"];
const PROVISIONERS = ["chef", "habitat", "puppet", "salt-masterless"];
const EXAMPLE = 'terraform {\n  backend "swift" {\n    container = "states"\n  }\n}\n';

export default defineTransform({
  id: "removed-features",
  kind: "default",
  summary: "Ask for a review of the backends and provisioners that Terraform 1.x and OpenTofu no longer have.",
  why: "Nothing in the code can take their place, so it stays as it is: the state has to move, or a script has to do the provisioner's work.",
  example: { before: EXAMPLE, after: EXAMPLE },

  visit: {
    declaration(declaration, { review }) {
      for (const { type, label, isOwnState } of backendsIn(declaration)) {
        if (!BACKENDS.includes(type)) continue;
        const successor = type === "atlas" ? "remote" : "s3, consul, pg or http";
        review(label, {
          message: `Terraform 1.x and OpenTofu have no ${type} backend, so they cannot read this state.`,
          remedy: isOwnState
            ? `First move the state with the old engine: change the backend to ${successor}, and let init copy it.`
            : `Move that state to another backend (${successor}) with the old engine, and read it from there.`,
        });
      }
      if (declaration.kind !== "resource") return;
      for (const { labels } of blocksNamed(declaration.body, "provisioner", 1)) {
        const { start, end, text } = labels[0] as Name;
        if (!PROVISIONERS.includes(text)) continue;
        review(span(declaration.file, start, end), {
          message: `Terraform 1.x and OpenTofu have no ${text} provisioner, and reject this resource.`,
          remedy:
            "Run the same tool from remote-exec or from the machine's user data. Changing a provisioner replaces nothing.",
        });
      }
    },
  },
});
