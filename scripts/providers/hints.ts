/** What the example of a rule needs that no schema tells, by the start of the rule's `at`. */

export interface Hint {
  /** Other arguments to set: the expression, or `true` for a variable. */
  readonly set?: Readonly<Record<string, string | true>>;
  /** How the example reads the attribute, which is `self`. */
  readonly read?: string;
  /** Why no release on conda-forge can check it. */
  readonly skip?: string;
}

const BETA = { skip: "only google-beta has its successor" };

export const HINTS: Readonly<Record<string, Hint>> = {
  aws_acm_certificate: { set: { domain_name: '"shop.example."' } },
  "aws_acm_certificate.subject_alternative_names": { set: { subject_alternative_names: '["a.shop.example."]' } },
  "aws_alb_listener_rule.condition": { set: { "condition.field": true, "condition.values": true } },
  "aws_autoscaling_group.availability_zones": { set: { vpc_zone_identifier: true } },
  "aws_autoscaling_group.tags": { set: { tags: "var.any" } },
  "aws_batch_compute_environment.compute_resources": { set: { type: '"UNMANAGED"' } },
  "aws_db_instance.character_set_name": { set: { snapshot_identifier: true } },
  "aws_db_instance.username": { set: { replicate_source_db: true } },
  "aws_kinesis_firehose_delivery_stream.redshift_configuration": { set: { "s3_configuration.role_arn": true } },
  "aws_route.destination_cidr_block": { set: { destination_ipv6_cidr_block: true } },
  aws_secretsmanager_secret: { set: { rotation_lambda_arn: true, "rotation_rules.automatically_after_days": true } },
  "data.aws_lb_listener_rule": { set: { arn: true } },
  aws_api_gateway_deployment: { set: { stage_name: true } },
  aws_bedrock_model_invocation_logging_configuration: {
    set: {
      "logging_config.cloudwatch_config.log_group_name": true,
      "logging_config.cloudwatch_config.role_arn": true,
      "logging_config.cloudwatch_config.large_data_delivery_s3_config.bucket_name": true,
      "logging_config.s3_config.bucket_name": true,
    },
  },
  "aws_dms_endpoint.s3_settings": {
    set: { engine_name: '"s3"', "s3_settings.bucket_name": true, "s3_settings.service_access_role_arn": true },
  },
  aws_elasticache_replication_group: { set: { auth_token: true } },
  aws_rekognition_stream_processor: {
    set: {
      "input.kinesis_video_stream.arn": true,
      "output.s3_destination.bucket": true,
      "settings.connected_home.labels": true,
    },
  },
  "aws_rekognition_stream_processor.regions_of_interest.bounding_box": {
    set: Object.fromEntries(
      ["height", "left", "top", "width"].map((name) => [`regions_of_interest.bounding_box.${name}`, true]),
    ),
  },
  "aws_resiliencehub_resiliency_policy.policy.region": {
    set: { "policy.region.rpo": true, "policy.region.rto": true },
  },
  aws_resiliencehub_resiliency_policy: {
    set: { "policy.az.rpo": true, "policy.hardware.rpo": true, "policy.software.rpo": true },
  },
  "aws_rds_cluster.scaling_configuration": { set: { engine_mode: '"serverless"' } },
  ...Object.fromEntries(
    ["aws_lb", "aws_alb"].flatMap((type) => [
      [
        `${type}_target_group.stickiness.type`,
        { set: { protocol: '"TCP"', "stickiness.enabled": "false", "stickiness.type": '"lb_cookie"' } },
      ],
      [
        `${type}_listener.mutual_authentication.mode`,
        {
          set: {
            "mutual_authentication.mode": '"off"',
            "mutual_authentication.ignore_client_certificate_expiry": "false",
          },
        },
      ],
    ]),
  ),
  "data.aws_iam_policy_document.json": { set: { "statement.effect": '"Allow"' }, read: "md5(self)" },
  "aws_db_instance.db_name": { set: { replicate_source_db: true } },
  "data.aws_lb_listener_rule.action.forward": { read: "self.target_group" },
  "aws_bedrock_model_invocation_logging_configuration.logging_config": { read: "self.text_data_delivery_enabled" },
  "aws_bedrock_model_invocation_logging_configuration.logging_config.cloudwatch_config": { read: "self.role_arn" },
  "aws_paymentcryptography_key.key_attributes": { read: "self.key_class" },
  "aws_resiliencehub_resiliency_policy.policy": { read: "self.az.rpo" },
  aws_codepipeline: { skip: "it needs two stages" },
  aws_cognito_user_pool: { set: { "password_policy.minimum_length": true } },
  "aws_emr_cluster.core_instance_count": { set: { core_instance_type: true } },
  "aws_emr_cluster.instance_group": { set: { "instance_group.instance_role": '"CORE"' } },
  "aws_lb_listener_rule.condition": { set: { "condition.field": true, "condition.values": true } },
  aws_ses_domain_identity: { set: { domain: '"shop.example."' } },
  aws_ses_domain_identity_verification: { set: { domain: '"shop.example."' } },
  aws_ssm_maintenance_window_task: { set: { task_type: '"RUN_COMMAND"' } },
  "azurerm_app_service.site_config.ip_restriction": { set: { "site_config.ip_restriction.ip_address": true } },
  "azurerm_app_service_slot.site_config.ip_restriction": { set: { "site_config.ip_restriction.ip_address": true } },
  "azurerm_frontdoor.routing_rule": { set: { "frontend_endpoint.custom_https_provisioning_enabled": "false" } },
  "azurerm_key_vault.sku": { set: { "sku.name": true } },
  "azurerm_lb.frontend_ip_configuration.zones": {
    set: { sku: '"Standard"', "frontend_ip_configuration.subnet_id": true },
  },
  azurerm_postgresql_flexible_server: { set: { delegated_subnet_id: true } },
  "azurerm_public_ip.zones": { set: { sku: '"Standard"' } },
  google_bigtable_instance: { set: { cluster_id: true, zone: true } },
  "google_compute_instance_group_manager.rolling_update_policy": BETA,
  "google_compute_region_instance_group_manager.rolling_update_policy": BETA,
  "google_storage_bucket.lifecycle_rule.condition.send_age_if_zero": { set: { "lifecycle_rule.condition.age": "0" } },
  "google_vpc_access_connector.max_throughput": { set: { max_instances: true } },
  "google_vpc_access_connector.min_throughput": { set: { min_instances: true } },
};

export function hintFor(at: string): Hint {
  const hints = Object.entries(HINTS).filter(([start]) => `${at}.`.startsWith(`${start}.`));
  return {
    skip: hints.find(([, { skip }]) => skip)?.[1].skip,
    read: HINTS[at]?.read,
    set: Object.assign({}, ...hints.map(([, { set }]) => set)),
  };
}
