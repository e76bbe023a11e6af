import { drop, gone, keepDefault, type Rule, rename, switchToBlock } from "../../operations/index.ts";
import { unprotected } from "./protection.ts";
import { FLOW_LOGS } from "./v3.ts";

const PUBLIC_REPOSITORIES = { docker: "DOCKER_HUB", maven: "MAVEN_CENTRAL", npm: "NPMJS", python: "PYPI" };

export const toVersion7 = (): Rule[] => [
  drop("provider.tpu_custom_endpoint"),
  unprotected("google_alloydb_cluster.deletion_protection"),
  drop("google_apigee_keystores_aliases_key_cert_file.certs_info"),
  ...Object.entries(PUBLIC_REPOSITORIES).map(([format, old]) =>
    keepDefault(
      `google_artifact_registry_repository.remote_repository_config.${format}_repository.public_repository`,
      old,
      {
        when: ({ body }) => !body.has("custom_repository"),
      },
    ),
  ),
  gone(
    "google_beyondcorp_application",
    "Declare it as a google_beyondcorp_security_gateway_application, and import it.",
  ),
  rename("google_bigtable_table_iam_{binding,member,policy}.instance", "instance_name"),
  rename("data.google_bigtable_table_iam_policy.instance", "instance_name"),
  drop("google_cloudfunctions2_function.service_config.service"),
  switchToBlock("google_compute_subnetwork.enable_flow_logs", "log_config", FLOW_LOGS),
  gone(
    "google_gke_hub_feature_membership.configmanagement.binauthz",
    "Remove it: Config Management no longer reads it.",
  ),
  drop("google_{memorystore_instance,redis_cluster}.allow_fewer_zones_deployment"),
  gone("google_notebooks_location", "It did nothing. Remove the block, and take it out of the state with `state rm`."),
  keepDefault("google_project_service.disable_on_destroy", true, {
    risk: "Removing this resource turns the service off for the whole project.",
  }),
  unprotected("google_secure_source_manager_{instance,repository}.deletion_policy", "DELETE"),
  drop("data.google_service_account_key.project"),
  gone(
    "google_tpu_node",
    "Its successor, google_tpu_v2_vm, is another kind of machine. Make one, and move the work to it.",
  ),
  drop("google_vertex_ai_endpoint.private_service_connect_config.enable_secure_private_service_connect", {
    ifOneOf: [false],
  }),
];
