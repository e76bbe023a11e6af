import {
  changedBehaviour,
  custom,
  drop,
  expression,
  gone,
  keepDefault,
  literal,
  move,
  notEmpty,
  nowRequired,
  objectsToBlocks,
  onWhenPresent,
  type Place,
  type Rule,
  removedFeature,
  rename,
  switchToBlock,
  textsInSight,
} from "../../operations/index.ts";
import { oldIds } from "./ids.ts";
import { projectServices } from "./project-services.ts";
import { unprotected } from "./protection.ts";

const CLUSTER = "google_container_cluster";
const OLD_BIGQUERY = "bigquery-json.googleapis.com";
const OWN_SUBNET = "Declare the cluster's subnet as a google_compute_subnetwork, import it, and name it in subnetwork.";

export const FLOW_LOGS: Readonly<Record<string, string>> = {
  aggregation_interval: '"INTERVAL_5_SEC"',
  flow_sampling: "0.5",
  metadata: '"INCLUDE_ALL_METADATA"',
};

export const toVersion3 = (): Rule[] => [
  ...oldIds(),
  rename("provider.dns_beta_custom_endpoint", "dns_custom_endpoint"),
  nowRequired("google_app_engine_standard_app_version.service", '"default"'),
  unprotected("google_{bigquery_table,bigtable_instance,spanner_database,sql_database_instance}.deletion_protection"),
  drop("data.google_cloudfunctions_function.trigger_{bucket,topic}", { read: "self.event_trigger[0].resource" }),
  nowRequired("google_cloudfunctions_function.runtime", '"nodejs6"'),
  keepDefault("google_compute_backend_bucket.cdn_policy.signed_url_cache_max_age_sec", 3600),
  drop("google_compute_disk.disk_encryption_key_sha256", { read: "one(self.disk_encryption_key[*].sha256)" }),
  drop("google_compute_forwarding_rule.ip_version"),
  notEmpty("google_compute_health_check.{http,https,ssl,tcp}_health_check", { proxy_header: '"NONE"' }),
  notEmpty("google_compute_{instance,instance_template}.{scheduling,shielded_instance_config}"),
  notEmpty("google_compute_instance.boot_disk.initialize_params"),
  rename(
    "google_compute_instance{,_from_template,_template}.network_interface.access_config.assigned_nat_ip",
    "nat_ip",
  ),
  rename("data.google_compute_instance.network_interface.access_config.assigned_nat_ip", "nat_ip"),
  rename("data.google_compute_instance.network_interface.address", "network_ip"),
  nowRequired("google_compute_instance.scratch_disk.interface", '"SCSI"'),
  move("google_compute_{,region_}instance_group_manager.instance_template", "version.instance_template"),
  custom("google_compute_{,region_}instance_group_manager.update_strategy", { write: dropUpdateStrategy }),
  gone(
    "google_compute_network.ipv4_range",
    "Move the legacy network's instances to a VPC network, or stay on google 2.",
  ),
  drop("google_compute_network_peering.auto_create_routes"),
  drop("google_compute_snapshot.snapshot_encryption_key_sha256", {
    read: "one(self.snapshot_encryption_key[*].sha256)",
  }),
  switchToBlock("google_compute_subnetwork.enable_flow_logs", "log_config", FLOW_LOGS),

  rename("google_container_{cluster,node_pool}.{zone,region}", "location"),
  rename("data.google_container_{cluster,engine_versions}.{zone,region}", "location"),
  rename(`${CLUSTER}.additional_zones`, "node_locations"),
  rename(`data.${CLUSTER}.additional_zones`, "node_locations"),
  objectsToBlocks(`${CLUSTER}.ip_allocation_policy`),
  onWhenPresent(`${CLUSTER}.ip_allocation_policy.use_ip_aliases`),
  drop(`${CLUSTER}.ip_allocation_policy.create_subnetwork`, { ifOneOf: [false], otherwise: OWN_SUBNET }),
  drop(`${CLUSTER}.ip_allocation_policy.{node_ipv4_cidr_block,subnetwork_name}`, {
    ifOneOf: [""],
    otherwise: OWN_SUBNET,
  }),
  removedFeature(
    `${CLUSTER}.addons_config.kubernetes_dashboard`,
    (body) => expression("!value", { value: body.value("disabled") ?? expression("true") }),
    "Remove the block: GKE no longer offers the add-on. Install the dashboard yourself if you need it.",
  ),
  nowRequired(
    `${CLUSTER}.addons_config.{horizontal_pod_autoscaling,http_load_balancing,network_policy_config}.disabled`,
    "false",
  ),
  nowRequired(`${CLUSTER}.network_policy.enabled`, "false"),
  nowRequired(`${CLUSTER}.private_cluster_config.enable_private_endpoint`, "false"),

  nowRequired("google_dataproc_job.scheduling.max_failures_total", "0"),
  drop("google_monitoring_alert_policy.labels"),
  drop("google_monitoring_uptime_check_config.{is_internal,internal_checkers}"),
  projectServices(),
  gone("data.google_project_services", "Read each service with the data source google_project_service."),
  {
    ...changedBehaviour(
      "google_project_service.service",
      `google 3 refuses ${OLD_BIGQUERY}. Writing its new name alone would turn BigQuery off and on again.`,
      "Write bigquery.googleapis.com, and take the old one out of the state with `state rm` before you apply.",
      (place) => textsInSight(place.body.value("service") ?? literal(null), place).includes(OLD_BIGQUERY),
    ),
    isEvident: true,
    sample: OLD_BIGQUERY,
  },
  nowRequired("google_pubsub_subscription.expiration_policy.ttl", '""'),
  drop("google_service_account_key.pgp_key", {
    ifOneOf: [""],
    otherwise: "Remove it. The next key that is made is then stored in the state as it is, so protect the state first.",
  }),
  keepDefault("google_sql_database_instance.settings.ip_configuration.ipv4_enabled", false),
  rename("google_storage_bucket.lifecycle_rule.condition.is_live", "with_state", {
    as: 'value ? "LIVE" : "ARCHIVED"',
    read: 'self.with_state == "LIVE"',
  }),
  nowRequired("google_storage_bucket.versioning.enabled", "false"),
  nowRequired("google_tpu_node.scheduling_config.preemptible", "false"),
];

/** The provider itself used to recreate the instances. Its successor is a setting of the group, so writing it is a change. */
function dropUpdateStrategy(place: Place): void {
  const item = place.body.argument(place.name);
  if (!item) return;
  if (item.value.constant !== "NONE" && !place.body.has("update_policy"))
    place.review(item, {
      message: `From ${place.release} on, a new template no longer replaces this group's instances.`,
      remedy: 'If it should, add update_policy { type = "PROACTIVE", minimal_action = "REPLACE" }.',
    });
  place.body.replace(item);
}
