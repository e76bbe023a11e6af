/** Google 3 made most ids into paths such as `projects/x/global/networks/y`. Each rule gives the id that 2 had. */

import { changedValue, type Rule } from "../../operations/index.ts";

const OLD_IDS: Readonly<Record<string, string>> = {
  "google_compute_{backend_bucket,backend_service,disk,firewall,forwarding_rule,global_address,global_forwarding_rule}":
    "self.name",
  "google_compute_{health_check,http_health_check,https_health_check,image,instance,instance_from_template}":
    "self.name",
  "google_compute_{instance_template,interconnect_attachment,network,network_endpoint_group,node_group,node_template}":
    "self.name",
  "google_compute_{region_backend_service,region_disk,reservation,resource_policy,route,security_policy,snapshot}":
    "self.name",
  "google_compute_{ssl_certificate,ssl_policy,url_map,vpn_gateway,vpn_tunnel}": "self.name",
  "google_compute_target_{http_proxy,https_proxy,instance,pool,ssl_proxy,tcp_proxy}": "self.name",
  "google_{bigtable_instance,bigtable_table,cloud_scheduler_job,container_analysis_note,container_cluster}":
    "self.name",
  "google_{dataproc_cluster,dns_managed_zone,ml_engine_model}": "self.name",
  "data.google_compute_{backend_service,forwarding_rule,network,ssl_certificate,ssl_policy,vpn_gateway}": "self.name",
  "data.google_{container_cluster,dns_managed_zone}": "self.name",
  google_project: "self.project_id",
  "data.google_project": "self.project_id",
  "data.google_organization": "self.org_id",
  "google_compute_{region_autoscaler,router,subnetwork}": '"${self.region}/${self.name}"',
  "data.google_compute_subnetwork": '"${self.region}/${self.name}"',
  "google_compute_{autoscaler,instance_group}": '"${self.zone}/${self.name}"',
  "google_{compute_address,compute_region_instance_group_manager,composer_environment,redis_instance}":
    '"${self.project}/${self.region}/${self.name}"',
  google_compute_instance_group_manager: '"${self.project}/${self.zone}/${self.name}"',
  google_container_node_pool: '"${self.location}/${self.cluster}/${self.name}"',
  google_bigquery_table: '"${self.project}:${self.dataset_id}.${self.table_id}"',
  google_dns_record_set: '"${self.managed_zone}/${self.name}/${self.type}"',
  google_spanner_database: '"${self.project}/${self.instance}/${self.name}"',
  google_sql_database: '"${self.instance}:${self.name}"',
};

export const oldIds = (): Rule[] => Object.entries(OLD_IDS).map(([types, id]) => changedValue(`${types}.id`, id));
