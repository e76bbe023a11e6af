import {
  custom,
  drop,
  expression,
  keepDefault,
  literal,
  nowRequired,
  objectsToBlocks,
  type Place,
  type Rule,
  rename,
  renamedValues,
  renameWithValues,
  truthOf,
} from "../../operations/index.ts";
import { onlyInBeta } from "./beta.ts";
import { providersProject } from "./project.ts";
import { unprotected } from "./protection.ts";

const CLUSTER = "google_container_cluster";
const NODE_CONFIGS = [
  `${CLUSTER}.node_config`,
  `${CLUSTER}.node_pool.node_config`,
  "google_container_node_pool.node_config",
];
const METADATA_MODES = { UNSPECIFIED: "MODE_UNSPECIFIED", EXPOSE: "GCE_METADATA", GKE_METADATA_SERVER: "GKE_METADATA" };

export const toVersion4 = (): Rule[] => [
  rename("provider.compute_beta_custom_endpoint", "compute_custom_endpoint"),
  rename("provider.container_beta_custom_endpoint", "container_custom_endpoint"),
  rename("provider.dataproc_beta_custom_endpoint", "dataproc_custom_endpoint"),
  custom("google_compute_firewall.source_ranges", { shows: "nothing", write: openToAll }),
  renamedValues("google_compute_instance{,_template}.service_account.scopes", {
    "trace-append": "trace",
    "trace-ro": "https://www.googleapis.com/auth/trace.readonly",
  }),
  onlyInBeta("google_compute_{,region_}instance_group_manager.update_policy.min_ready_sec"),
  onlyInBeta("google_compute_instance_template.enable_display"),
  drop("google_compute_snapshot.source_disk_link", {
    read: '"projects/${self.project}/zones/${self.zone}/disks/${basename(self.source_disk)}"',
  }),

  keepDefault(`${CLUSTER}.enable_shielded_nodes`, false, {
    risk: "The cluster does not check that its nodes are genuine.",
    when: ({ body }) => !body.has("enable_autopilot"),
  }),
  drop(`${CLUSTER}.instance_group_urls`, { read: "flatten(self.node_pool[*].managed_instance_group_urls)" }),
  drop(`data.${CLUSTER}.instance_group_urls`, { read: "flatten(self.node_pool[*].managed_instance_group_urls)" }),
  drop(`${CLUSTER}.master_auth.{username,password}`, {
    ifOneOf: [""],
    read: ({ top, name }) => (top.bodiesAt(["master_auth"]).some((body) => body.has(name)) ? undefined : '""'),
    otherwise: "GKE no longer has basic authentication. Remove it, and give clients a token from google_client_config.",
  }),
  custom(`${CLUSTER}.master_auth.client_certificate_config`, { shows: "required", write: dropIdleMasterAuth }),
  // Each object would need the keys that 4 has added.
  ...NODE_CONFIGS.map(
    (at): Rule => ({ ...objectsToBlocks(`${at}.guest_accelerator`), shows: "nothing", isOptional: true }),
  ),
  ...NODE_CONFIGS.map((at) =>
    renameWithValues(
      `${at}.workload_metadata_config.node_metadata`,
      "mode",
      METADATA_MODES,
      'Turn on workload identity and write mode = "GKE_METADATA", or expose the metadata with "GCE_METADATA".',
    ),
  ),
  onlyInBeta(`${CLUSTER}.pod_security_policy_config`),
  rename(`${CLUSTER}.workload_identity_config.identity_namespace`, "workload_pool"),
  rename(`data.${CLUSTER}.workload_identity_config.identity_namespace`, "workload_pool"),

  rename(
    "google_data_loss_prevention_deidentify_template.deidentify_config.info_type_transformations.transformations.primitive_transformation.character_mask_config.characters_to_ignore.character_to_skip",
    "characters_to_skip",
  ),
  rename("google_kms_{crypto_key,key_ring}.self_link", "id"),
  rename("data.google_kms_{crypto_key,key_ring}.self_link", "id"),
  unprotected("google_privateca_certificate_authority.deletion_protection"),
  drop("google_privateca_certificate_authority.access_urls.crl_access_url", { read: "self.crl_access_urls[0]" }),
  custom("google_project_iam_{audit_config,binding,member}.project", { shows: "required", write: nameProject }),
  rename("google_pubsub_subscription.path", "id"),
  onlyInBeta("google_runtimeconfig_{config,config_iam_binding,config_iam_member,config_iam_policy,variable}"),
  onlyInBeta("data.google_runtimeconfig_config"),
  drop("data.google_spanner_instance.{force_destroy,labels,num_nodes,processing_units}"),
  keepDefault("google_spanner_instance.num_nodes", 1, { when: ({ body }) => !body.has("processing_units") }),
  nowRequired("google_sql_database_instance.database_version", '"MYSQL_5_6"'),
  drop("google_sql_database_instance.settings.{authorized_gae_applications,crash_safe_replication,replication_type}"),
  rename("google_storage_bucket.bucket_policy_only", "uniform_bucket_level_access"),
  rename("data.google_storage_bucket.bucket_policy_only", "uniform_bucket_level_access"),
  nowRequired("google_storage_bucket.location", '"US"'),
];

function nameProject(place: Place): void {
  if (place.lacks(place.name)) place.body.set(place.name, providersProject(place));
}

/** A rule for incoming traffic that named no source let everything in. */
function openToAll(place: Place): void {
  const isIngress = expression('value == "INGRESS"', { value: place.body.value("direction") ?? literal("INGRESS") });
  const sources = ["source_ranges", "source_tags", "source_service_accounts"];
  if (truthOf(isIngress) === false || !sources.every((name) => place.lacks(name))) return;
  place.body.set(place.name, expression('value ? ["0.0.0.0/0"] : null', { value: isIngress }));
  place.note(undefined, {
    message: `This rule applied to traffic from every address, which ${place.release} wants written out.`,
    remedy: "Narrow source_ranges if that is more than it needs.",
  });
}

/** The block's attributes can be read whether or not it is written. */
function dropIdleMasterAuth({ body, top }: Place): void {
  const block = top.blocks("master_auth").find((each) => each.body === body);
  if (block && body.items.length === 0) top.replace(block);
}
