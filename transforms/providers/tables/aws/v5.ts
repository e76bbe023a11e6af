import { type Advice, isCall, unwrap } from "../../../../src/edit/index.ts";
import {
  asSet,
  attributeToBlocks,
  Body,
  blocksFor,
  bodyOf,
  changedValue,
  copyOf,
  custom,
  drop,
  emptyToNull,
  entriesOf,
  expression,
  flattenBlock,
  gone,
  ignoreChanges,
  keepDefault,
  listOf,
  literal,
  mayBe,
  mayBeUnset,
  move,
  type Place,
  type Reading,
  type Rule,
  rename,
  replaceType,
  truthOf,
  type Value,
  whenSet,
  written,
  yieldsTo,
} from "../../operations/index.ts";
import { isGivenTo } from "../../reads/observers.ts";
import { capacityProviders, corePolicy, secretRotation } from "./own-resources.ts";
import { droppedEndpoints, routesAsBlocks, withAttribute } from "./shared.ts";

const CLASSIC = "EC2-Classic is retired. Remove it from the code, and run `state rm` on it.";
const FIREHOSE = "aws_kinesis_firehose_delivery_stream";
const FIREHOSE_BUCKETS =
  "extended_s3_configuration,extended_s3_configuration.s3_backup_configuration,redshift_configuration.s3_backup_configuration";
const PEERING = "aws_vpc_peering_connection{,_accepter,_options}.{accepter,requester}";
const ROTATION = "aws_secretsmanager_secret_rotation";

// biome-ignore format: a rule a line
export const toVersion5 = (): Rule[] => [
  rename("provider.assume_role.duration_seconds", "duration", { as: '"${value}s"' }),
  ...droppedEndpoints(5),
  rename("provider.s3_force_path_style", "s3_use_path_style"),
  rename("provider.shared_credentials_file", "shared_credentials_files", { as: 'value == "" ? null : [value]' }),
  drop("provider.skip_get_ec2_platforms"),

  rename("{data.,}aws_connect_hours_of_operation.hours_of_operation_arn", "arn"),
  drop("data.aws_db_instance.db_security_groups", { read: "[]" }),
  drop("data.aws_dms_endpoint.{extra_connection_attributes,elasticsearch_settings,kafka_settings,mongodb_settings}"),
  custom("data.aws_iam_policy_document.source_json", { shows: "nothing", isEvident: true, write: intoDocuments("source_policy_documents", "concat([value], others)") }),
  custom("data.aws_iam_policy_document.override_json", { shows: "nothing", isEvident: true, write: intoDocuments("override_policy_documents", "concat(others, [value])") }),
  { ...changedValue("data.aws_iam_policy_document.json", hashedPolicy), isReview: true },
  drop("data.aws_quicksight_data_set.column_level_permission_rules"),
  drop("data.aws_route53_zone.resource_record_set_count"),
  drop("data.aws_secretsmanager_random_password.random_password"),
  gone("data.aws_secretsmanager_secret.rotation_{enabled,lambda_arn,rules}", `Read it from a data source ${ROTATION}.`),
  custom("data.aws_subnet_ids.ids", { read: (read) => asSet({ ...read, isFromBefore: true }) }),
  custom("data.aws_subnet_ids.{id,vpc_id}", { isReview: true, read: () => ({ message: "aws_subnets, which replaces aws_subnet_ids, does not give the VPC's id.", remedy: "Use the value that its vpc-id filter has." }) }),
  replaceType("data.aws_subnet_ids", "aws_subnets", { write: vpcFilter }),
  rename("data.aws_vpc_ipam_pools.ipam_pools.ipam_pool_id", "id"),

  gone("aws_{db,elasticache,redshift}_security_group", CLASSIC),
  gone("aws_macie_{member_account,s3_bucket}_association", "Macie Classic is retired. Remove it from the code, and run `state rm` on it."),
  custom("aws_api_gateway_stage.canary_settings.deployment_id", { shows: "required", write: canaryDeployment }),
  drop("aws_{appconfig_environment,batch_job_queue}.tags_all"),
  rename("aws_autoscaling_attachment.alb_target_group_arn", "lb_target_group_arn"),
  custom("aws_autoscaling_group.tags", { to: "tag", read: "self.tag", write: groupTags }),
  attributeToBlocks("aws_budgets_budget.cost_filters", "cost_filter", { name: "key", values: "[value]" }),
  custom("aws_ce_anomaly_subscription.threshold", { to: "threshold_expression", write: anomalyThreshold }),
  // The argument and its default came late in aws 3.
  keepDefault("aws_cloudwatch_event_target.ecs_target.propagate_tags", "TASK_DEFINITION", { when: ({ from }) => from >= 3 }),
  rename("aws_connect_queue.quick_connect_ids_associated", "quick_connect_ids"),
  rename("aws_connect_routing_profile.queue_configs_associated", "queue_configs"),
  changedValue("aws_db_instance.id", "self.identifier"),
  rename("aws_db_instance.name", "db_name"),
  yieldsTo("aws_db_instance.{db_name,username}", "replicate_source_db"),
  emptyToNull("aws_db_instance.replicate_source_db"),
  drop("aws_{db_instance,elasticache_cluster}.security_group_names", { read: "[]" }),
  drop("data.aws_elasticache_cluster.security_group_names", { read: "[]" }),
  drop("aws_dms_endpoint.s3_settings.ignore_headers_row"),
  drop("aws_{dms_replication_subnet_group,sesv2_dedicated_ip_pool}.timeouts"),
  gone("aws_ec2_client_vpn_network_association.security_groups", "Set security_group_ids and vpc_id on the aws_ec2_client_vpn_endpoint."),
  custom("aws_ecs_cluster.capacity_providers", { write: capacityProviders, readFrom: "aws_ecs_cluster_capacity_providers", read: "self.capacity_providers" }),
  custom("aws_ecs_cluster.default_capacity_provider_strategy", { readFrom: "aws_ecs_cluster_capacity_providers", read: "self.default_capacity_provider_strategy" }),
  rename("aws_elasticache_replication_group.availability_zones", "preferred_cache_cluster_azs"),
  { ...flattenBlock("aws_elasticache_replication_group.cluster_mode", { num_node_groups: "it_num_node_groups", replicas_per_node_group: "it_replicas_per_node_group" }), shows: "retyped", to: undefined, read: shards },
  rename("{data.,}aws_elasticache_replication_group.number_cache_clusters", "num_cache_clusters"),
  rename("{data.,}aws_elasticache_replication_group.replication_group_description", "description"),
  gone("aws_iam_role.role_last_used", "Read it from a data source aws_iam_role."),
  ...FIREHOSE_BUCKETS.split(",").flatMap((path) => ["size", "interval"].map((name) => rename(`${FIREHOSE}.${path}.buffer_${name}`, `buffering_${name}`))),
  custom(`${FIREHOSE}.s3_configuration`, { write: firehoseBucket }),
  drop("{data.,}aws_launch_configuration.vpc_classic_link_id", { read: '""' }),
  drop("{data.,}aws_launch_configuration.vpc_classic_link_security_groups", { read: "[]" }),
  drop("aws_{lb,alb}_listener.timeouts.read"),
  drop("aws_lightsail_instance.ipv6_address", { read: 'try(self.ipv6_addresses[0], "")' }),
  rename("aws_medialive_channel.input_attachments.input_settings.audio_selector.selector_settings.audio_track_selection.track", "tracks"),
  rename("aws_medialive_multiplex_program.multiplex_program_settings.video_settings.statemux_settings", "statmux_settings"),
  move("aws_msk_cluster.broker_node_group_info.ebs_volume_size", "broker_node_group_info.storage_info.ebs_storage_info.volume_size"),
  custom("aws_networkmanager_core_network.policy_document", { write: corePolicy, readFrom: "aws_networkmanager_core_network_policy_attachment", read: "self.policy_document" }),
  keepDefault("aws_opensearch_domain.engine_version", "OpenSearch_1.1", { isOptional: true }),
  custom("aws_rds_cluster{,_instance}.engine", { shows: "required", write: firstAurora }),
  drop("{data.,}aws_redshift_cluster.cluster_security_groups", { read: "[]" }),
  custom("aws_route.instance_id", { to: "network_interface_id", write: routeToInterface, remedy: "Set network_interface_id to the instance's primary_network_interface_id." }),
  routesAsBlocks(),
  custom("aws_route_table.route.instance_id", { to: "route.network_interface_id", write: routeToInterface, remedy: "Set network_interface_id to the instance's primary_network_interface_id." }),
  keepDefault("aws_s3_object{,_copy}.acl", "private", { isOptional: true, when: ({ body }) => !body.has("grant") }),
  custom("aws_secretsmanager_secret.rotation_lambda_arn", { write: secretRotation, readFrom: ROTATION, read: "self.rotation_lambda_arn" }),
  ...["rotation_enabled", "rotation_rules"].map((name) => custom(`aws_secretsmanager_secret.${name}`, { readFrom: ROTATION, read: `self.${name}` })),
  drop("aws_{default_,}vpc.enable_classiclink{,_dns_support}", { read: "false" }),
  drop(`${PEERING}.allow_{classic_link_to_remote_vpc,vpc_to_remote_classic_link}`, { read: "false" }),
  custom("aws_wafv2_web_acl.rule.statement.{managed_rule_group,rule_group_reference}_statement.excluded_rule", { write: countOnly }),
];

/** The one document goes among the others, where it keeps its precedence. */
function intoDocuments(name: string, joined: string): Rule["write"] {
  return ({ body, name: old }) => {
    const item = body.argument(old);
    if (!item) return;
    const [others] = body.take(name);
    const list = expression(others ? joined : "[value]", {
      value: item.value,
      others: others?.body ? undefined : others?.value,
    });
    if (truthOf(whenSet(item.value)) === false) body.replace(item, ...(others ? [others] : []));
    else
      body.replace(item, {
        ...item,
        name,
        value: mayBeUnset(item.value) ? expression("compact(list)", { list }) : list,
      });
  };
}

function hashedPolicy({ traversal, top }: Reading): Advice | undefined {
  const hasEmptyIds = top.bodiesAt(["statement"]).some((statement) => !statement.has("sid"));
  if (!hasEmptyIds || !isGivenTo(traversal.node, /^(?:base64)?(?:md5|sha\d+)$/)) return undefined;
  return {
    message: 'From aws 5 on this text leaves out "Sid": "", so its hash changes.',
    remedy: "Check in the plan what depends on the hash.",
  };
}

function vpcFilter({ body }: Place): void {
  const item = body.argument("vpc_id");
  if (!item) return;
  body.replace(item);
  body.add({ name: "filter", body: bodyOf({ name: literal("vpc-id"), values: listOf([item.value]) }) });
}

function canaryDeployment(place: Place): void {
  const deployment = place.top.value("deployment_id");
  if (deployment && place.lacks(place.name)) place.body.set(place.name, deployment);
}

/** Maps that are written out become plain blocks, and the rest `dynamic` ones, so that variables keep their form. */
function groupTags({ body, name }: Place): void {
  const item = body.argument(name);
  if (!item) return;
  const node = item.value.node && unwrap(item.value.node);
  const isJoined = isCall(node, "concat") && !node.isExpanded && node.file.commentsIn(node).length === 0;
  const lists = isJoined ? node.args.map(written) : [item.value];
  const contentOf = (_: Value, tag: Value): Body => {
    const entries = entriesOf(tag);
    const parts = ["key", "value", "propagate_at_launch"].map((key) => [
      key,
      entries?.get(key) ?? expression(`tag.${key}`, { tag }),
    ]);
    return bodyOf(Object.fromEntries(parts));
  };
  body.succeed(
    item,
    lists.flatMap((list) => blocksFor("tag", list, contentOf)),
  );
}

function anomalyThreshold({ body, name }: Place): void {
  const value = body.value(name);
  if (!value) return;
  const dimension = bodyOf({
    key: literal("ANOMALY_TOTAL_IMPACT_ABSOLUTE"),
    match_options: expression('["GREATER_THAN_OR_EQUAL"]'),
    values: listOf([value]),
  });
  body.take(name);
  body.add({ name: "threshold_expression", body: bodyOf({ dimension }) });
}

/** The name has come back as a string, so only a read that goes into the block is an old one. */
function shards({ traversal, position }: Reading): string | undefined {
  return position < traversal.steps.length - 1 ? "[self]" : undefined;
}

/** The bucket now belongs to the destination's own block. Plain `s3` has become `extended_s3`. */
function firehoseBucket({ body, name }: Place): void {
  const buckets = body.blocks(name);
  const destination = body.value("destination");
  if (buckets.length === 0 || !destination) return;
  const holders = ["elasticsearch", "opensearch", "redshift", "splunk", "http_endpoint"].flatMap((each) =>
    body.bodiesAt([`${each}_configuration`]),
  );
  for (const bucket of buckets) {
    for (const item of bucket.body.items.filter((each) => each.name.startsWith("buffer_")))
      bucket.body.replace(item, { ...item, name: item.name.replace("buffer_", "buffering_") });
    body.replace(bucket, ...(holders.length === 0 ? [{ ...bucket, name: "extended_s3_configuration" }] : []));
    for (const [index, holder] of holders.entries()) holder.add(index === 0 ? bucket : copyOf(bucket));
  }
  if (holders.length === 0)
    body.set("destination", expression('value == "s3" ? "extended_s3" : value', { value: destination }));
}

/** AWS has always routed to the instance's primary interface, and the state holds both. */
function routeToInterface({ body, name }: Place): void {
  const item = body.argument(name);
  if (!item) return;
  const value = withAttribute(item.value, "aws_instance", /^id$/, "primary_network_interface_id");
  if (truthOf(whenSet(item.value)) === false) body.replace(item);
  else if (value && !body.has("network_interface_id"))
    body.replace(item, { ...item, name: "network_interface_id", value });
}

function countOnly({ body, name }: Place): void {
  for (const block of body.blocks(name)) {
    block.body.add({ name: "action_to_use", body: bodyOf({ count: new Body() }) });
    body.replace(block, { ...block, name: "rule_action_override" });
  }
}

/**
 * The default was "aurora", which AWS has retired and the provider now refuses. A change of engine replaces the
 * cluster, so whichever name the state has is kept.
 */
function firstAurora(place: Place): void {
  const value = place.lacks("engine") ? literal("aurora") : place.body.value("engine");
  if (!value || !mayBe(value, "aurora") || (value.node?.kind === "conditional" && mayBe(value, "aurora-mysql"))) return;
  place.body.set("engine", expression('value == "aurora" ? "aurora-mysql" : value', { value }));
  ignoreChanges(place, "engine");
  place.note(place.body.argument("engine"), {
    message: `${place.release} refuses the engine "aurora", so it is now "aurora-mysql". It is in ignore_changes, so that nothing is replaced.`,
    remedy: "Take it out of ignore_changes once the state says aurora-mysql too.",
  });
}
