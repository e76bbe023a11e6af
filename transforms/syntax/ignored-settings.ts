import { defineTransform } from "../../src/edit/index.ts";

/** What some engine reads there. 0.11 took its own two in any case. */
const SETTING =
  /^(?:required_version|backend|required_providers|provider_meta|experiments|language|cloud|encryption|state_store)$/i;
const EXAMPLE = 'terraform {\n  region = "eu-west-1"\n}\n';

export default defineTransform({
  id: "ignored-settings",
  kind: "required",
  summary: "Ask about what no engine reads in the terraform block.",
  why: "0.11 passed over all but `required_version` and `backend` there, so a misspelt or misplaced setting did nothing. Later engines reject it.",
  example: { before: EXAMPLE, after: EXAMPLE },

  visit: {
    declaration({ kind, body }, { review }) {
      if (kind !== "terraform" || !body) return;
      for (const { name, key, isLegacy } of body.entries) {
        if (!isLegacy || name === "//" || SETTING.test(name ?? "")) continue;
        review(key, {
          message: `0.11 passed over ${name} in the terraform block, and later engines reject it.`,
          remedy:
            "Remove it. If it was meant to have an effect, correct its name or its place, and read the next plan.",
        });
      }
    },
  },
});
