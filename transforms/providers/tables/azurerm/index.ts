import { bodyOf, type Table } from "../../operations/index.ts";
import { toVersion2 } from "./v2.ts";
import { toVersion3 } from "./v3.ts";
import { toVersion4 } from "./v4.ts";

export const azurerm: Table = {
  // The guide to 2 is no longer published with the newest release.
  guide: (major) =>
    `https://registry.terraform.io/providers/hashicorp/azurerm/${major === 2 ? "2.99.0" : "latest"}/docs/guides/${major}.0-upgrade-guide`,
  defaultBlock: { since: 2, body: () => bodyOf({ features: bodyOf({}) }) },
  majors: { 2: toVersion2, 3: toVersion3, 4: toVersion4 },
};
