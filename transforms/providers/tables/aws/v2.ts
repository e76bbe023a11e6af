import {
  blocksFor,
  bodyOf,
  changedValue,
  convert,
  custom,
  drop,
  gone,
  keepDefault,
  move,
  nowRequired,
  type Place,
  type Rule,
  rename,
  replaceType,
} from "../../operations/index.ts";
import { amiOwners } from "./images.ts";
import { orderNowCounts } from "./shared.ts";

const SCALING = [
  "adjustment_type",
  "cooldown",
  "metric_aggregation_type",
  "min_adjustment_magnitude",
  "step_adjustment",
];

// biome-ignore format: a rule a line
export const toVersion2 = (): Rule[] => [
  custom("data.aws_{ami,ami_ids}.owners", { shows: "nothing", isEvident: true, write: amiOwners }),
  rename("data.aws_iam_role.role_name", "name"),
  { ...replaceType("data.aws_kms_secret", "aws_kms_secrets"), shows: "nothing", isEvident: true, read: ({ name }) => (name === "id" ? undefined : `self.plaintext["${name}"]`) },
  keepDefault("data.aws_lambda_function.qualifier", "$LATEST"),
  changedValue("data.aws_lambda_function.arn", "self.qualified_arn"),
  drop("data.aws_region.current"),
  gone("aws_api_gateway_api_key.stage_key", "Give the key to an aws_api_gateway_usage_plan for those stages, with an aws_api_gateway_usage_plan_key."),
  rename("aws_api_gateway_{integration,method}.request_parameters_in_json", "request_parameters", { as: "jsondecode(value)", read: "jsonencode(self.request_parameters)" }),
  rename("aws_api_gateway_{integration,method}_response.response_parameters_in_json", "response_parameters", { as: "jsondecode(value)", read: "jsonencode(self.response_parameters)" }),
  ...SCALING.map((name) => move(`aws_appautoscaling_policy.${name}`, `step_scaling_policy_configuration.${name}`)),
  custom("aws_appmesh_virtual_node.spec.backends", { to: "spec.backend", write: meshBackends }),
  gone("aws_appmesh_virtual_router.spec.service_names", "Write an aws_appmesh_virtual_service for each name, and import it."),
  rename("aws_autoscaling_policy.min_adjustment_step", "min_adjustment_magnitude"),
  gone("aws_dx_lag.number_of_connections", "Write an aws_dx_connection and an aws_dx_connection_association for each connection, and import them."),
  orderNowCounts("aws_ecs_service.placement_strategy"),
  rename("aws_ecs_service.placement_strategy", "ordered_placement_strategy"),
  // It was only the prefix of a random creation_token, so renaming it would replace the file system.
  drop("aws_efs_file_system.reference_name"),
  rename("aws_elasticache_cluster.availability_zones", "preferred_availability_zones"),
  keepDefault("aws_emr_instance_group.instance_count", 0),
  // Zero used to mean no limit, and now stops every invocation.
  convert("aws_lambda_function.reserved_concurrent_executions", "value > 0 ? value : -1"),
  changedValue("aws_lambda_layer_version.arn", "self.layer_arn"),
  changedValue("aws_lambda_layer_version.layer_arn", "self.arn"),
  rename("aws_network_acl.subnet_id", "subnet_ids", { as: "[value]", read: "one(self.subnet_ids)" }),
  move("aws_redshift_cluster.enable_logging", "logging.enable"),
  move("aws_redshift_cluster.bucket_name", "logging.bucket_name"),
  move("aws_redshift_cluster.s3_key_prefix", "logging.s3_key_prefix"),
  { ...nowRequired("aws_redshift_cluster.logging.enable", "false"), shows: "nothing", isEvident: true },
  keepDefault("aws_route53_record.allow_overwrite", true, { isOptional: true }),
  move("aws_route53_zone.vpc_id", "vpc.vpc_id", { when: 'value != ""', read: "one(self.vpc[*].vpc_id)" }),
  custom("aws_route53_zone.vpc_region", { to: "vpc.vpc_region", write: zoneRegion, read: "one(self.vpc[*].vpc_region)" }),
  rename("aws_wafregional_byte_match_set.byte_match_tuple", "byte_match_tuples"),
];

function meshBackends({ body, name }: Place): void {
  const item = body.argument(name);
  if (item)
    body.replace(
      item,
      ...blocksFor("backend", item.value, (_, value) =>
        bodyOf({ virtual_service: bodyOf({ virtual_service_name: value }) }),
      ),
    );
}

/** It meant nothing without a VPC. */
function zoneRegion({ body, name }: Place): void {
  for (const item of body.take(name)) body.bodiesAt(["vpc"])[0]?.add(item);
}
