/** What a conversion leaves to its user. */
import type { Advice, Context } from "../../src/edit/transform.ts";
import { pathIn } from "../../src/workspace/disk.ts";
import { type Family, headOf } from "../../src/workspace/terragrunt/family.ts";
import type { Unit } from "../../src/workspace/terragrunt/unit.ts";

export function adviseOnRelease({ target }: Context): Advice {
  const engine = target === "opentofu" ? "" : " Where tofu is installed too, set TG_TF_PATH=terraform.";
  return {
    message: `Terragrunt's files are converted for Terragrunt ${target === "0.12" ? "0.23 or later" : "1.0"}. A TF_VAR_ in the environment now outranks a unit's inputs, and a missing state bucket is only created with --backend-bootstrap.`,
    remedy: `Upgrade Terragrunt together with the engine.${engine}`,
    cause: "release",
  };
}

/** Such a release ran on 0.11, and this run does not migrate it. */
export function reviewRemoteSources({ units }: Family, { review, note }: Context): void {
  for (const { source, moduleFolder, isSkipped } of units) {
    if (!source || moduleFolder !== undefined || isSkipped) continue;
    const pin = /[?&](?:ref|rev)=([^&]*)/.exec(source.text)?.[1];
    // A URL may carry a password or a key.
    const address = source.text
      .replace(/(:\/\/)[^/@]*@/, "$1")
      .replace(/\?.*/, "")
      .replaceAll("\0", "…");
    (pin === undefined ? note : review)(source.node, {
      message: `This unit runs ${address}${pin === undefined ? "" : ` at ${pin.replaceAll("\0", "…")}`}, which ran on 0.11 and is not migrated with this repository.`,
      remedy:
        "Run tflift on that module, and point source at the result. Then check the plan: 0.11 merged each map with the module's default, and printed true as 1.",
      cause: `${address}\0${pin}`,
    });
  }
}

export function reviewWorkspace({ folder, own }: Unit, { analysis, review }: Context): void {
  const selected = analysis.workspace.repository.disk.readIfPossible(pathIn(folder, ".terraform/environment"))?.trim();
  if (!selected || selected === "default") return;
  review(headOf(own), {
    message: `The workspace ${selected} is selected in this folder. Terragrunt now runs the unit in .terragrunt-cache, which starts in the default workspace.`,
    remedy: `Before you plan: terragrunt run -- workspace select ${selected}`,
  });
}
