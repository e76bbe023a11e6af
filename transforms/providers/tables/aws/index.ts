import type { Table } from "../../rule.ts";
import { toVersion2 } from "./v2.ts";
import { toVersion3 } from "./v3.ts";
import { toVersion4 } from "./v4.ts";
import { toVersion5 } from "./v5.ts";
import { toVersion6 } from "./v6.ts";

export const aws: Table = {
  guide: (major) => `https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-${major}-upgrade`,
  majors: { 2: toVersion2, 3: toVersion3, 4: toVersion4, 5: toVersion5, 6: toVersion6 },
};
