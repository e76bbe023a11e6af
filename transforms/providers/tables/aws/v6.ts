import type { Advice } from "../../../../src/edit/index.ts";
import {
  attributeToBlocks,
  bodyOf,
  changedValue,
  custom,
  drop,
  emptyToNull,
  expression,
  gone,
  keepDefault,
  listOf,
  literal,
  mayBeUnset,
  move,
  nowRequired,
  objectToList,
  onlyWhen,
  type Place,
  type Rule,
  rename,
  truthOf,
  type Value,
  whenSet,
  wordsOnly,
  yieldsTo,
} from "../../operations/index.ts";
import { anyOwner } from "./images.ts";
import { clusterLogging, deploymentStage, s3Endpoint, snapshotCopy, withoutStage } from "./own-resources.ts";
import { droppedEndpoints, routesAsBlocks, withAttribute } from "./shared.ts";

const OPSWORKS =
  "application,instance,permission,rds_db_instance,stack,user_profile,{custom,ecs_cluster,ganglia,haproxy,java_app,memcached,mysql,nodejs_app,php_app,rails_app,static_web}_layer";
const RETIRED = "Remove it from the code, and run `state rm` on it.";
const STAGE = "aws_api_gateway_stage";
const NO_STAGE = `Read it from the ${STAGE}, or build it from the aws_api_gateway_rest_api.`;
const BEDROCK_LOGS = "aws_bedrock_model_invocation_logging_configuration.logging_config";
const BOT_CONTROL =
  "aws_wafv2_web_acl.rule.statement.managed_rule_group_statement.managed_rule_group_configs.aws_managed_rules_bot_control_rule_set";
const EBS_SWITCHES = "ebs.{delete_on_termination,encrypted}";

// biome-ignore format: a rule a line
export const toVersion6 = (): Rule[] => [
  ...droppedEndpoints(6),

  custom("data.aws_ami.most_recent", { shows: "nothing", isHarmless: true, write: anyOwner }),
  rename("{data.,}aws_batch_compute_environment.compute_environment_name", "name"),
  drop("data.aws_ecs_task_execution.overrides.inference_accelerator_overrides"),
  drop("data.aws_globalaccelerator_accelerator.id"),
  move("data.aws_identitystore_{group,user}.filter", "alternate_identifier.unique_attribute"),
  objectToList("data.aws_lb_listener_rule.action.{authenticate_cognito,authenticate_oidc,fixed_response,redirect}"),
  objectToList("data.aws_lb_listener_rule.action.forward", { isNested: true }),
  objectToList("data.aws_lb_listener_rule.action.forward.stickiness"),
  objectToList("data.aws_lb_listener_rule.condition.{host_header,http_header,http_request_method,path_pattern,query_string,source_ip}"),
  drop("data.aws_opensearch_domain.off_peak_window_options"),
  drop("data.aws_{quicksight_data_set,service_discovery_service}.tags_all", { read: "self.tags" }),
  gone("data.aws_redshift_service_account", 'Allow the service principal "redshift.amazonaws.com" in the policy instead.'),
  { ...changedValue("data.aws_s3_bucket.region", "self.bucket_region"), isOptional: true },
  drop("data.aws_vpc_peering_connection.{peer_,}region"),

  gone(`aws_opsworks_{${OPSWORKS}}`, `OpsWorks Stacks is retired. ${RETIRED}`),
  gone("aws_{simpledb_domain,worklink_fleet,worklink_website_certificate_authority_association}", `The provider no longer supports the service. ${RETIRED}`),
  wordsOnly("aws_accessanalyzer_archive_rule.filter.exists"),
  drop("aws_api_gateway_account.reset_on_delete"),
  custom("aws_api_gateway_deployment.stage_name", { write: deploymentStage, readFrom: STAGE, read: "self.stage_name", remedy: NO_STAGE }),
  custom("aws_api_gateway_deployment.stage_description", { readFrom: STAGE, read: "self.description" }),
  ...["invoke_url", "execution_arn", "canary_settings"].map((name) => custom(`aws_api_gateway_deployment.${name}`, { readFrom: STAGE, read: `self.${name}`, remedy: NO_STAGE })),
  custom("aws_api_gateway_deployment.{invoke_url,execution_arn}", { read: withoutStage, remedy: NO_STAGE }),
  attributeToBlocks("aws_auditmanager_assessment.roles", "roles", { role_arn: "value.role_arn", role_type: "value.role_type" }),
  rename("aws_batch_compute_environment.compute_environment_name_prefix", "name_prefix"),
  attributeToBlocks("aws_batch_job_queue.compute_environments", "compute_environment_order", { order: "key", compute_environment: "value" }, "self.compute_environment_order[*].compute_environment"),
  objectToList(BEDROCK_LOGS, { isNested: true }),
  objectToList(`${BEDROCK_LOGS}.s3_config`),
  objectToList(`${BEDROCK_LOGS}.cloudwatch_config`, { isNested: true }),
  objectToList(`${BEDROCK_LOGS}.cloudwatch_config.large_data_delivery_s3_config`),
  changedValue("aws_cloudfront_key_value_store.id", "self.name"),
  drop("aws_cloudfront_response_headers_policy.etag"),
  wordsOnly("aws_cloudtrail_event_data_store.suspend"),
  { ...changedValue("aws_cognito_user_in_group.id", () => otherValue("id was random, and is now made of the pool, the group and the user.")), isReview: true },
  nowRequired("aws_cur_report_definition.s3_prefix", '""'),
  yieldsTo("aws_db_instance.character_set_name", "replicate_source_db", "restore_to_point_in_time", "s3_import", "snapshot_identifier"),
  emptyToNull("aws_db_instance.snapshot_identifier"),
  custom("aws_dms_endpoint.s3_settings", { write: s3Endpoint, remedy: "Write an aws_dms_s3_endpoint with these settings, and import the endpoint into it." }),
  rename("aws_dx_gateway_association.vpn_gateway_id", "associated_gateway_id"),
  drop("{data.,}aws_ecs_task_definition.inference_accelerator", { read: "[]" }),
  rename("aws_eip.vpc", "domain", { as: 'value ? "vpc" : null', read: 'self.domain == "vpc"' }),
  custom("aws_eks_addon.resolve_conflicts", { to: "resolve_conflicts_on_update", read: "self.resolve_conflicts_on_update", write: resolveConflicts }),
  wordsOnly("aws_elasticache_{cluster,replication_group}.auto_minor_version_upgrade"),
  wordsOnly("aws_elasticache_replication_group.at_rest_encryption_enabled"),
  custom("aws_elasticache_replication_group.auth_token_update_strategy", { shows: "nothing", isOptional: true, write: rotateToken }),
  wordsOnly("aws_evidently_feature.variations.value.bool_value"),
  custom("aws_flow_log.log_group_name", { to: "log_destination", write: flowLogGroup, remedy: "Set log_destination to the log group's ARN, without the final :*." }),
  rename("aws_guardduty_organization_configuration.auto_enable", "auto_enable_organization_members", { as: 'value ? "NEW" : "NONE"', read: 'self.auto_enable_organization_members != "NONE"' }),
  wordsOnly(`aws_imagebuilder_container_recipe.instance_configuration.block_device_mapping.${EBS_SWITCHES}`),
  wordsOnly(`aws_imagebuilder_image_recipe.block_device_mapping.${EBS_SWITCHES}`),
  move("aws_{instance,spot_instance_request}.cpu_core_count", "cpu_options.core_count"),
  move("aws_{instance,spot_instance_request}.cpu_threads_per_core", "cpu_options.threads_per_core"),
  { ...changedValue("aws_instance.user_data", () => otherValue("user_data gave a SHA-1 hash, and now gives the script itself, with any secret in it.")), isReview: true },
  rename("aws_lakeformation_opt_in.resource_data.lf_tag.value", "values", { as: "[value]", read: "one(self.values)" }),
  wordsOnly(`aws_launch_template.block_device_mappings.${EBS_SWITCHES}`),
  wordsOnly("aws_launch_template.ebs_optimized"),
  drop("{data.,}aws_launch_template.elastic_{gpu_specifications,inference_accelerator}", { read: "[]" }),
  wordsOnly("aws_launch_template.network_interfaces.{associate_carrier_ip_address,associate_public_ip_address,delete_on_termination,primary_ipv6}"),
  custom("aws_{lb,alb}_listener.mutual_authentication.mode", { shows: "nothing", isHarmless: true, write: verifyOnly }),
  wordsOnly("aws_{lb,alb}_target_group.preserve_client_ip"),
  wordsOnly("aws_mq_broker.logs.audit"),
  rename("aws_networkmanager_core_network.base_policy_region", "base_policy_regions", { as: "[value]", read: "one(self.base_policy_regions)" }),
  drop("{data.,}aws_opensearch_domain.kibana_endpoint", { read: '"${self.endpoint}/_plugin/kibana/"' }),
  objectToList("{data.,}aws_opensearchserverless_security_config.saml_options"),
  objectToList("aws_paymentcryptography_key.key_attributes", { isNested: true }),
  objectToList("aws_paymentcryptography_key.key_attributes.key_modes_of_use"),
  drop("aws_redshift_cluster.{cluster_public_key,cluster_revision_number,endpoint}"),
  keepDefault("aws_redshift_cluster.encrypted", false, { risk: "The cluster's data is not encrypted." }),
  keepDefault("aws_redshift_cluster.publicly_accessible", true, { risk: "The cluster can have a public address." }),
  custom("aws_redshift_cluster.logging", { write: clusterLogging, remedy: "Read it from the aws_redshift_logging resource." }),
  custom("aws_redshift_cluster.snapshot_copy", { write: snapshotCopy, remedy: "Read it from the aws_redshift_snapshot_copy resource." }),
  objectToList("aws_rekognition_stream_processor.regions_of_interest.bounding_box"),
  objectToList("aws_resiliencehub_resiliency_policy.policy", { isNested: true }),
  objectToList("aws_resiliencehub_resiliency_policy.policy.{az,hardware,region,software}"),
  routesAsBlocks(),
  changedValue("aws_sagemaker_image_version.id", "self.image_name"),
  drop("aws_sagemaker_notebook_instance.accelerator_types", { read: "[]" }),
  drop("aws_spot_instance_request.block_duration_minutes", { read: "0" }),
  drop("aws_spot_instance_request.network_interface.network_card_index"),
  custom("aws_ssm_association.instance_id", { to: "targets", write: instanceTarget }),
  nowRequired("aws_ssoadmin_account_assignment.target_type", '"AWS_ACCOUNT"'),
  objectToList("aws_verifiedpermissions_schema.definition"),
  keepDefault(`${BOT_CONTROL}.enable_machine_learning`, true),
];

function otherValue(change: string): Advice {
  return { message: `In aws 6, ${change}`, remedy: "Check what reads it, and give that the value it needs." };
}

/** One setting is now two. Nothing can be preserved at creation, where that meant the same as `NONE`. */
function resolveConflicts({ body, name }: Place): void {
  const item = body.argument(name);
  if (!item) return;
  const { value } = item;
  const successors = bodyOf({
    resolve_conflicts_on_create: expression('value == "PRESERVE" ? "NONE" : value', { value }),
    resolve_conflicts_on_update: value,
  });
  body.succeed(
    item,
    successors.items.filter((each) => !body.has(each.name)),
  );
}

/** The strategy is refused where there is no token. */
function rotateToken(place: Place): void {
  const value = place.body.value("auth_token");
  if (!value || !place.lacks(place.name)) return;
  const strategy = expression('value == null ? null : "ROTATE"', { value });
  if (strategy.constant !== null) place.body.set(place.name, strategy);
}

/** The provider works out the same ARN from the name in the state, so nothing is replaced. */
function flowLogGroup(place: Place): void {
  const { body } = place;
  const item = body.argument(place.name);
  if (!item) return;
  if (truthOf(whenSet(item.value)) === false) body.replace(item);
  if (body.has("log_destination") || truthOf(whenSet(item.value)) === false) return;
  const value =
    withAttribute(item.value, "aws_cloudwatch_log_group", /^(?:name|id)$/, "arn") ?? groupArn(item.value, place);
  body.replace(item, { ...item, name: "log_destination", value });
}

function groupArn(name: Value, { dataSource }: Place): Value {
  return expression('"arn:${cloud.partition}:logs:${place.region}:${caller.account_id}:log-group:${name}"', {
    cloud: dataSource("aws_partition"),
    place: dataSource("aws_region"),
    caller: dataSource("aws_caller_identity"),
    name,
  });
}

/** These were ignored in any other mode. */
function verifyOnly({ body }: Place): void {
  const mode = body.value("mode")?.constant;
  if (typeof mode !== "string" || mode.toLowerCase() === "verify") return;
  for (const name of ["advertise_trust_store_ca_names", "ignore_client_certificate_expiry", "trust_store_arn"])
    body.take(name);
}

function instanceTarget({ body, name }: Place): void {
  const value = body.value(name);
  if (!value) return;
  body.take(name);
  const isSet = mayBeUnset(value) ? whenSet(value) : literal(true);
  const target = bodyOf({ key: literal("InstanceIds"), values: listOf([value]) });
  if (truthOf(isSet) !== false) body.add({ name: "targets", body: target, repeat: onlyWhen(isSet, "targets") });
}
