import type { Expression } from "../../../../src/edit/index.ts";
import {
  adjust,
  bodyOf,
  changedBehaviour,
  changedValue,
  custom,
  drop,
  entriesOf,
  expression,
  gone,
  itemsOf,
  keepDefault,
  keepUnmanaged,
  mayBe,
  move,
  notEmpty,
  nowRequired,
  onlyWhen,
  type Place,
  type Rule,
  rename,
  truthOf,
  type Value,
  valueFrom,
} from "../../operations/index.ts";
import { dotDoesNotShow, validationOptions, withoutDot } from "./domain-names.ts";
import { dropsWildcard, orderNowCounts, routesAsBlocks, withoutWildcard } from "./shared.ts";

const RUN_COMMAND = "task_invocation_parameters.run_command_parameters";

// biome-ignore format: a rule a line
export const toVersion3 = (): Rule[] => [
  rename("provider.endpoints.kinesis_analytics", "kinesisanalytics"),
  rename("provider.endpoints.r53", "route53"),

  rename("data.aws_availability_zones.blacklisted_names", "exclude_names"),
  rename("data.aws_availability_zones.blacklisted_zone_ids", "exclude_zone_ids"),
  drop("data.aws_availability_zones.group_names"),
  rename("data.aws_iam_role.assume_role_policy_document", "assume_role_policy"),
  rename("data.aws_iam_role.role_id", "unique_id"),
  drop("data.aws_lambda_invocation.result_map", { read: "tomap(jsondecode(self.result))" }),
  drop("data.aws_mq_broker.logs"),
  changedValue("{data.,}aws_route53_resolver_rule.domain_name", '"${self.domain_name}."', dotDoesNotShow),
  changedValue("{data.,}aws_route53_zone.name", '"${self.name}."', dotDoesNotShow),

  adjust("changed argument", "aws_acm_certificate.{domain_name,subject_alternative_names}", withoutDot),
  custom("aws_acm_certificate.domain_validation_options", { shows: "retyped", read: validationOptions }),
  keepUnmanaged("aws_api_gateway_method_settings.settings.throttling_{burst,rate}_limit"),
  adjust("changed argument", "aws_{api_gateway,apigatewayv2}_stage.access_log_settings.destination_arn", withoutWildcard),
  rename("aws_appmesh_virtual_node.spec.service_discovery.dns.service_name", "hostname"),
  changedBehaviour("aws_autoscaling_attachment", "In aws 3 and 4 a group detaches the load balancers that it does not list itself.", "Add load_balancers and target_group_arns to the group's ignore_changes, or move on to aws 5.", ({ target }) => target < 5),
  custom("aws_autoscaling_group.availability_zones", { shows: "nothing", isHarmless: true, write: zonesOrSubnets }),
  rename("aws_batch_compute_environment.ecc_cluster_arn", "ecs_cluster_arn"),
  drop("aws_cloudfront_distribution.active_trusted_signers", { read: "self.trusted_signers[0]" }),
  orderNowCounts("aws_cloudfront_distribution.cache_behavior"),
  rename("aws_cloudfront_distribution.cache_behavior", "ordered_cache_behavior"),
  drop("aws_{cloudhsm_v2_hsm,dx_hosted_private_virtual_interface,dx_hosted_transit_virtual_interface}.timeouts.update"),
  changedValue("aws_cloudwatch_log_group.arn", '"${self.arn}:*"', dropsWildcard),
  drop("aws_codedeploy_app.unique_id", { read: "self.application_id" }),
  changedBehaviour("aws_codepipeline.stage.action.configuration", "aws 3 no longer takes this action's token from GITHUB_TOKEN.", "Pass the token as OAuthToken in the configuration.", lacksGitHubToken),
  custom("aws_cognito_user_pool.admin_create_user_config.unused_account_validity_days", { to: "password_policy.temporary_password_validity_days", write: validityDays }),
  drop("aws_default_security_group.timeouts"),
  rename("aws_dx_gateway_association_proposal.vpn_gateway_id", "associated_gateway_id"),
  adjust("changed argument", "aws_ebs_volume.iops", provisionedOnly("type")),
  keepDefault("aws_elastictranscoder_preset.video.max_frame_rate", "30"),
  move("aws_emr_cluster.master_instance_type", "master_instance_group.instance_type"),
  move("aws_emr_cluster.core_instance_type", "core_instance_group.instance_type"),
  move("aws_emr_cluster.core_instance_count", "core_instance_group.instance_count"),
  custom("aws_emr_cluster.instance_group", { write: instanceGroups, remedy: "Write master_instance_group and core_instance_group blocks, and import each task group as an aws_emr_instance_group." }),
  adjust("changed argument", "aws_flow_log.log_destination", withoutWildcard),
  keepDefault("aws_glue_classifier.csv_classifier.disable_value_trimming", false),
  rename("aws_glue_job.allocated_capacity", "max_capacity"),
  gone("aws_iam_access_key.ses_smtp_password", "Read ses_smtp_password_v4, which is another password, and which only a key made with aws 2.50 or later has. SES no longer takes the old one."),
  rename("aws_iam_instance_profile.roles", "role", { as: "one(value)", read: "toset([self.role])" }),
  drop("aws_iam_server_certificate.arn"),
  adjust("changed argument", "aws_{instance,spot_instance_request}.{ebs,root}_block_device.iops", provisionedOnly("volume_type")),
  rename("aws_{instance,spot_instance_request}.network_interface_id", "primary_network_interface_id"),
  keepDefault("aws_launch_template.network_interfaces.delete_on_termination", false),
  custom("aws_{lb,alb}_listener_rule.condition.field", { write: listenerCondition }),
  gone("aws_{lb,alb}_listener_rule.condition.values", "Read the values of host_header or path_pattern."),
  keepDefault("aws_msk_cluster.encryption_info.encryption_in_transit.client_broker", "TLS_PLAINTEXT", { risk: "Clients may connect without TLS." }),
  nowRequired("aws_qldb_ledger.permissions_mode", '"ALLOW_ALL"'),
  custom("aws_rds_cluster.scaling_configuration", { shows: "nothing", write: serverlessScaling }),
  keepDefault("aws_rds_cluster.scaling_configuration.min_capacity", 2),
  routesAsBlocks(),
  drop("aws_s3_bucket.region"),
  { ...notEmpty("aws_s3_bucket_metric.filter"), isHarmless: true },
  adjust("changed argument", "aws_ses_domain_identity{,_verification}.domain", withoutDot),
  changedBehaviour("aws_spot_fleet_request.valid_until", "Without valid_until a new request used to end after 24 hours. From aws 3 on it never ends.", "Set valid_until if the fleet is meant to expire.", (place) => place.lacks("valid_until")),
  move("aws_ssm_maintenance_window_task.task_parameters", `${RUN_COMMAND}.parameter`),
  custom("aws_ssm_maintenance_window_task.logging_info", { write: taskLogging }),
];

/** The subnets decided, and the two may no longer both be set. */
function zonesOrSubnets({ body }: Place): void {
  const [zones, subnets] = [body.argument("availability_zones"), body.argument("vpc_zone_identifier")];
  if (!zones || !subnets || [zones, subnets].some(({ value }) => value.constant === null || mayBe(value, null))) return;
  const isOpen = (node: Expression): boolean =>
    node.kind === "list" || (node.kind === "reference" && node.root === "var");
  const mayBeEmpty = !itemsOf(subnets.value) && subnets.value.sources?.().some(isOpen);
  if (itemsOf(subnets.value)?.length === 0) body.replace(subnets);
  else if (!mayBeEmpty || itemsOf(zones.value)?.length === 0) body.replace(zones);
  else {
    const names = { zones: zones.value, subnets: subnets.value };
    body.set(zones.name, expression("length(subnets) > 0 ? null : zones", names));
    body.set(subnets.name, expression("length(subnets) > 0 ? subnets : null", names));
  }
}

/** Only io1 volumes used to heed `iops`. Others now refuse any but 0. */
function provisionedOnly(typeName: string): (value: Value, place: Place) => Value | undefined {
  return (value, { body }) => {
    const type = body.value(typeName);
    if (String(value.constant) === "0" || mayBe(value, null) || /^(?:io\d|gp3)$/.test(String(type?.constant)))
      return undefined;
    if (!type || type.constant !== undefined) return expression("null");
    return expression('contains(["io1", "io2", "gp3"], type) ? value : null', { type, value });
  };
}

function lacksGitHubToken({ body }: Place): boolean {
  const configuration = body.value("configuration");
  const keys = configuration && entriesOf(configuration);
  return body.value("provider")?.constant === "GitHub" && keys?.has("OAuthToken") === false;
}

/** A new password_policy block would reset the policy's other settings, which the code does not show. */
function validityDays(place: Place): void {
  const item = place.body.argument(place.name);
  const policies = place.top.bodiesAt(["password_policy"]);
  if (!item) return;
  if (policies.length === 0 && String(item.value.constant) !== "7") {
    place.review(item, {
      message: `In ${place.release} this setting is in the password_policy block, which this pool does not have.`,
      remedy: "Write out the pool's password_policy, with temporary_password_validity_days.",
    });
    return;
  }
  place.body.replace(item);
  for (const policy of policies)
    if (!policy.has("temporary_password_validity_days"))
      policy.add({ ...item, name: "temporary_password_validity_days" });
}

function instanceGroups({ body, name }: Place): void {
  for (const block of body.blocks(name)) {
    const role = String(block.body.value("instance_role")?.constant).toLowerCase();
    if (role !== "master" && role !== "core") continue;
    block.body.take("instance_role");
    body.replace(block, { ...block, name: `${role}_instance_group` });
  }
}

function listenerCondition({ body }: Place): void {
  const [field, values] = [body.value("field"), body.value("values")];
  if (!field || !values) return;
  body.take("field");
  body.take("values");
  for (const name of ["host_header", "path_pattern"]) {
    const isIt = expression(`field == "${name.replace("_", "-")}"`, { field });
    if (truthOf(isIt) !== false) body.add({ name, body: bodyOf({ values }), repeat: onlyWhen(isIt, name) });
  }
}

function taskLogging({ body, name }: Place): void {
  const [block] = body.blocks(name);
  if (!block || body.value("task_type")?.constant !== "RUN_COMMAND") return;
  body.replace(block);
  const values = {
    output_s3_bucket: valueFrom(block, "it_s3_bucket_name"),
    output_s3_key_prefix: valueFrom(block, "it_s3_bucket_prefix"),
  };
  for (const parameters of body.open(RUN_COMMAND.split(".")))
    for (const item of bodyOf(values).items) parameters.add(item);
}

/** A serverless cluster gets the block's defaults even where the block is left out. */
function serverlessScaling(place: Place): void {
  const mode = place.body.value("engine_mode");
  if (!mode || !mayBe(mode, "serverless") || !place.lacks(place.name)) return;
  const repeat = onlyWhen(expression('mode == "serverless"', { mode }), place.name);
  place.body.add({ name: place.name, body: bodyOf({}), repeat });
}
