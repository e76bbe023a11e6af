import { keepDefault, move, type Rule, rename } from "../../operations/index.ts";

export const toVersion6 = (): Rule[] => [
  rename("aws_eip.vpc", "domain", { as: 'value ? "vpc" : null', read: 'self.domain == "vpc"' }),
  move("aws_{instance,spot_instance_request}.cpu_core_count", "cpu_options.core_count"),
  keepDefault("aws_redshift_cluster.publicly_accessible", true, { risk: "It gives the cluster a public address." }),
];
