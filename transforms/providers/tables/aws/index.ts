import type { Table } from "../../rule.ts";
import { toVersion6 } from "./v6.ts";

export const aws: Table = {
  guide: (major) => `https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-${major}-upgrade`,
  majors: { 6: toVersion6 },
};
