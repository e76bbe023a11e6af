import type { Target } from "../support/migration.ts";
import { compareVersions, parseVersion } from "./version-constraint.ts";

/** The releases that version files and pipelines are moved to. The engine tests run these. */
export const RELEASES: Readonly<Record<Target, string>> = {
  "0.12": "0.12.31",
  terraform: "1.15.5",
  opentofu: "1.11.5",
};

/** 0.23 is the last Terragrunt that was made for 0.12. */
export const TERRAGRUNT_RELEASES: Readonly<Record<Target, string>> = {
  "0.12": "0.23.40",
  terraform: "1.0.6",
  opentofu: "1.0.6",
};

export const COMMANDS: Readonly<Record<Target, string>> = {
  "0.12": "terraform",
  terraform: "terraform",
  opentofu: "tofu",
};

/** The pin names a Terraform release below `floor`. It may be a pattern, such as `latest:^0\.11`. */
export function pinsBelow(pin: string, floor: string): boolean {
  const [version] = /\d+\.\d+(?:\.\d+)?/.exec(pin.replaceAll("\\", "")) ?? [];
  if (version === undefined || /^\s*>/.test(pin)) return false;
  const parts = parseVersion(version);
  return compareVersions(parts, parseVersion(floor).slice(0, parts.length)) < 0;
}
