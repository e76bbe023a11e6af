import {
  bodyOf,
  changedBehaviour,
  custom,
  drop,
  gone,
  literal,
  move,
  type Rule,
  rename,
  truthOf,
} from "../../operations/index.ts";
import { onlyInBeta } from "./beta.ts";

export const toVersion2 = (): Rule[] => [
  ...["cluster_id", "num_nodes", "storage_type", "zone"].map((name) =>
    move(`google_bigtable_instance.${name}`, `cluster.${name}`),
  ),
  eventTrigger("trigger_bucket", "providers/cloud.storage/eventTypes/object.change"),
  eventTrigger("trigger_topic", "providers/cloud.pubsub/eventTypes/topic.publish"),
  move("google_compute_disk.disk_encryption_key_raw", "disk_encryption_key.raw_key"),
  gone(
    "google_compute_instance.disk",
    "Write a boot_disk block, and an attached_disk or scratch_disk block for each other disk.",
  ),
  rename("google_compute_{instance,instance_from_template,instance_template}.network_interface.address", "network_ip"),
  // In major 2 only google-beta has the successor.
  {
    ...rename("google_compute_{,region_}instance_group_manager.rolling_update_policy", "update_policy"),
    to: undefined,
  },
  move("google_compute_instance_template.automatic_restart", "scheduling.automatic_restart"),
  move("google_compute_instance_template.on_host_maintenance", "scheduling.on_host_maintenance"),
  move("google_compute_snapshot.snapshot_encryption_key_raw", "snapshot_encryption_key.raw_key"),
  move("google_compute_snapshot.source_disk_encryption_key_raw", "source_disk_encryption_key.raw_key"),
  onlyInBeta("google_compute_{,region_}instance_group_manager.{auto_healing_policies,version}"),
  onlyInBeta(
    "google_container_cluster.{enable_binary_authorization,enable_intranode_visibility,enable_tpu,pod_security_policy_config}",
  ),
  onlyInBeta("google_container_{cluster,node_pool}.node_config.{sandbox_config,taint,workload_metadata_config}"),
  onlyInBeta("google_container_cluster.node_pool.node_config.{sandbox_config,taint,workload_metadata_config}"),
  drop("google_dataproc_cluster.cluster_config.delete_autogen_bucket", {
    ifOneOf: [false],
    otherwise: "Remove it. For a bucket that goes with the cluster, declare one and name it in staging_bucket.",
  }),
  rename("google_endpoints_service.protoc_output", "protoc_output_base64", { as: "base64encode(value)" }),
  gone("google_project.policy_data", "Grant the roles with google_project_iam_member or google_project_iam_binding."),
  changedBehaviour(
    "google_project_iam_policy",
    "From google 2 on this resource removes every binding of the project that policy_data does not list.",
    "List them all, or use google_project_iam_binding or google_project_iam_member instead.",
    ({ body }) => truthOf(body.value("authoritative") ?? literal(false)) !== true,
  ),
  drop("google_project_iam_policy.{authoritative,disable_project}"),
  gone("google_service_account.policy_data", "Move the policy to a google_service_account_iam_policy."),
  gone("google_storage_bucket.predefined_acl", "Move it to a google_storage_bucket_acl."),
  gone("google_storage_bucket_object.predefined_acl", "Move it to a google_storage_object_acl."),
  rename("data.google_service_account_key.service_account_id", "name"),
];

function eventTrigger(name: string, eventType: string): Rule {
  return custom(`google_cloudfunctions_function.${name}`, {
    to: "event_trigger.resource",
    read: "self.event_trigger[0].resource",
    write({ body }) {
      const resource = body.value(name);
      if (resource) body.add({ name: "event_trigger", body: bodyOf({ event_type: literal(eventType), resource }) });
      body.take(name);
    },
  });
}
