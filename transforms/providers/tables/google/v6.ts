import {
  custom,
  drop,
  expression,
  gone,
  itemsOf,
  keepDefault,
  literal,
  move,
  nowRequired,
  objectsToBlocks,
  type Place,
  type Rule,
  rename,
  renameWithValues,
  textsInSight,
} from "../../operations/index.ts";
import { unprotected } from "./protection.ts";

const CLUSTER = "google_container_cluster";
const BACKENDS = "google_compute_{,region_}backend_service";
const NODE_CONFIGS = ["google_container_{cluster,node_pool}.node_config", `${CLUSTER}.node_pool.node_config`];
const OUTLIER_DETECTION = {
  consecutive_errors: 5,
  consecutive_gateway_failure: 5,
  enforcing_consecutive_errors: 100,
  enforcing_success_rate: 100,
  max_ejection_percent: 10,
  success_rate_minimum_hosts: 5,
  success_rate_request_volume: 100,
  success_rate_stdev_factor: 1900,
};

export const toVersion6 = (): Rule[] => [
  drop("provider.datastore_custom_endpoint"),
  unprotected(
    "google_{active_directory_domain,cloud_run_v2_job,cloud_run_v2_service,folder,workflows_workflow}.deletion_protection",
  ),
  move("google_alloydb_cluster.network", "network_config.network"),
  drop("google_bigquery_reservation.multi_region_auxiliary"),
  drop("google_bigquery_table.allow_resource_tags_on_deletion"),
  objectsToBlocks("google_composer_environment.config.node_config.ip_allocation_policy"),
  nowRequired(`${BACKENDS}.iap.enabled`, "true"),
  ...Object.entries(OUTLIER_DETECTION).map(([name, old]) => keepDefault(`${BACKENDS}.outlier_detection.${name}`, old)),
  keepDefault("google_compute_region_backend_service.backend.balancing_mode", "CONNECTION"),
  keepDefault("google_compute_region_backend_service.connection_draining_timeout_sec", 0),
  objectsToBlocks("google_compute_instance.guest_accelerator"),
  objectsToBlocks(
    "google_compute_instance_from_template.{attached_disk,guest_accelerator,scratch_disk,service_account}",
  ),
  objectsToBlocks("google_compute_instance_from_template.network_interface.{access_config,alias_ip_range}"),
  drop("google_compute_instance_from_template.attached_disk.disk_encryption_key_sha256"),
  drop("google_compute_managed_ssl_certificate.certificate_id"),
  custom("google_compute_subnetwork.secondary_ip_range", { shows: "retyped", write: keepEmptyRanges }),
  objectsToBlocks("google_compute_subnetwork.secondary_ip_range"),
  ...NODE_CONFIGS.flatMap((at) => [
    objectsToBlocks(`${at}.guest_accelerator`),
    objectsToBlocks(`${at}.guest_accelerator.gpu_{driver_installation,sharing}_config`),
  ]),
  renameWithValues(
    `${CLUSTER}.monitoring_config.advanced_datapath_observability_config.relay_mode`,
    "enable_relay",
    { DISABLED: "false" },
    "Write enable_relay = true, and declare the load balancer that GKE used to make.",
  ),
  nowRequired(`${CLUSTER}.monitoring_config.advanced_datapath_observability_config.enable_relay`, "false"),
  gone("google_datastore_index", "Declare it as a google_firestore_index, and import it."),
  gone("google_identity_platform_project_default_config", "Move its settings to a google_identity_platform_config."),
  rename("google_integrations_client.create_sample_workflows", "create_sample_integrations"),
  drop("google_integrations_client.provision_gmek"),
  rename("google_project.skip_delete", "deletion_policy", {
    as: 'value ? "ABANDON" : "DELETE"',
    read: 'self.deletion_policy == "ABANDON"',
  }),
  unprotected("google_project.deletion_policy", "DELETE"),
  unprotected("google_redis_cluster.deletion_protection_enabled"),
  custom("google_sql_database_instance.settings.ip_configuration.require_ssl", {
    to: "settings.ip_configuration.ssl_mode",
    write: toSslMode,
  }),
  custom("google_storage_bucket.lifecycle_rule.condition.send_age_if_zero", { shows: "nothing", write: keepAgeZero }),
  drop("google_storage_bucket.lifecycle_rule.condition.no_age"),
  ...["min", "max"].map((bound) =>
    custom(`google_vpc_access_connector.${bound}_throughput`, {
      shows: "nothing",
      // The two may no longer stand together, and the instances always decided.
      write: ({ body, name }) => body.has(`${bound}_instances`) && body.take(name),
    }),
  ),
];

/** An empty list removed the subnet's ranges, and no blocks leave them alone. */
function keepEmptyRanges({ body, name }: Place): void {
  const ranges = body.value(name);
  if (ranges && ranges.constant !== null && !itemsOf(ranges)?.length)
    body.set("send_secondary_ip_range_if_empty", literal(true));
}

function toSslMode({ body, name, top }: Place): void {
  const item = body.argument(name);
  if (!item) return;
  if (body.has("ssl_mode") || item.value.constant === null) {
    body.replace(item);
    return;
  }
  const isSqlServer = String(top.value("database_version")?.constant).startsWith("SQLSERVER");
  const strict = literal(isSqlServer ? "ENCRYPTED_ONLY" : "TRUSTED_CLIENT_CERTIFICATE_REQUIRED");
  const value = expression('value ? strict : "ALLOW_UNENCRYPTED_AND_ENCRYPTED"', { value: item.value, strict });
  body.replace(item, { ...item, name: "ssl_mode", value });
}

function keepAgeZero(place: Place): void {
  const age = place.body.value("age");
  if (age && place.lacks(place.name) && !place.body.has("no_age") && textsInSight(age, place).includes("0"))
    place.body.set(place.name, literal(true));
}
