import {
  drop,
  gone,
  keepDefault,
  move,
  objectsToBlocks,
  type Rule,
  rename,
  switchToBlock,
} from "../../operations/index.ts";
import { unprotected } from "./protection.ts";

const CLUSTER = "google_container_cluster";
const SHUT_DOWN =
  "Google has shut the service down. Remove the block, and take the object out of the state with `state rm`.";

export const toVersion5 = (): Rule[] => [
  drop("provider.{cloud_iot,game_services}_custom_endpoint"),
  drop("google_access_context_manager_service_perimeter_{egress,ingress}_policy.timeouts.update"),
  drop("google_cloud_run_v2_job.template.template.containers.{liveness,startup}_probe"),
  gone("google_cloudiot_{device,registry,registry_iam_binding,registry_iam_member,registry_iam_policy}", SHUT_DOWN),
  rename("google_compute_node_group.size", "initial_size", { read: false }),
  keepDefault("google_compute_router_nat.enable_endpoint_independent_mapping", true, {
    when: ({ body }) => !body.has("enable_dynamic_port_allocation"),
  }),
  keepDefault("google_compute_security_policy.rule.rate_limit_options.enforce_on_key", "ALL", {
    when: ({ body }) => !body.has("enforce_on_key_configs"),
  }),
  keepDefault("google_compute_service_attachment.reconcile_connections", true),
  unprotected(`${CLUSTER}.deletion_protection`),
  move(`${CLUSTER}.enable_binary_authorization`, "binary_authorization.evaluation_mode", {
    as: 'value ? "PROJECT_SINGLETON_POLICY_ENFORCE" : null',
    when: "value",
    read: 'contains(self.binary_authorization[*].evaluation_mode, "PROJECT_SINGLETON_POLICY_ENFORCE")',
  }),
  objectsToBlocks("google_container_{cluster,node_pool}.node_config.taint"),
  objectsToBlocks(`${CLUSTER}.node_pool.node_config.taint`),
  keepDefault("google_container_node_pool.management.auto_{repair,upgrade}", false),
  keepDefault(`${CLUSTER}.node_pool.management.auto_{repair,upgrade}`, false),
  drop("google_firebaserules_release.timeouts.update"),
  gone("google_game_services_{game_server_cluster,game_server_config,game_server_deployment,realm}", SHUT_DOWN),
  keepDefault("google_logging_project_sink.unique_writer_identity", false),
  rename("google_privateca_certificate.pem_certificates", "pem_certificate_chain"),
  switchToBlock("google_secret_manager_secret.replication.automatic", "auto"),
  drop("data.google_secret_manager_secret.replication.automatic", { read: "length(self.auto) > 0" }),
];
