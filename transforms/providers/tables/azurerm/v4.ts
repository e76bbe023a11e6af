import {
  attributeToBlocks,
  convert,
  custom,
  drop,
  flattenBlock,
  gone,
  keepDefault,
  keepUnmanaged,
  move,
  nowRequired,
  objectsToBlocks,
  onlyWhen,
  onWhenPresent,
  type Place,
  type Rule,
  rename,
  replaceType,
  truthOf,
} from "../../operations/index.ts";
import { exactCases } from "./capitals.ts";
import { parentById } from "./parents.ts";
import { AS_PARAMETERS } from "./v3.ts";

const CLUSTER = "azurerm_kubernetes_cluster";
const NODE_POOLS = [`${CLUSTER}.default_node_pool`, `${CLUSTER}_node_pool`];
const SCALE_SETS = "azurerm_{linux,windows}_virtual_machine_scale_set";
const WEB_APPS = "azurerm_{linux,windows}_web_app{,_slot}";
const RETIRED =
  "Azure has retired the service. Remove the block, and take the object out of the state with `state rm`.";

/** The types whose `enable_x` is now `x_enabled`. */
const SWITCHES: Readonly<Record<string, string>> = {
  azurerm_analysis_services_server: "power_bi_service",
  azurerm_cosmosdb_account: "automatic_failover free_tier multiple_write_locations",
  "data.azurerm_cosmosdb_account": "automatic_failover free_tier multiple_write_locations",
  [`${CLUSTER}.default_node_pool`]: "auto_scaling host_encryption node_public_ip",
  [`${CLUSTER}_node_pool`]: "auto_scaling host_encryption node_public_ip",
  [`data.${CLUSTER}.agent_pool_profile`]: "auto_scaling node_public_ip",
  [`data.${CLUSTER}_node_pool`]: "auto_scaling node_public_ip",
  azurerm_network_interface: "accelerated_networking ip_forwarding",
  "data.azurerm_network_interface": "accelerated_networking ip_forwarding",
  azurerm_redis_cache: "non_ssl_port",
  "data.azurerm_redis_cache": "non_ssl_port",
  "azurerm_redis_cache.redis_configuration": "authentication",
  "data.azurerm_redis_cache.redis_configuration": "authentication",
  "azurerm_servicebus_{queue,topic}": "batched_operations express partitioning",
  azurerm_servicebus_subscription: "batched_operations",
  azurerm_storage_account: "https_traffic_only",
  "data.azurerm_storage_account": "https_traffic_only",
};

/** The types that cannot be updated, and no longer take a timeout for it. */
const NEVER_UPDATED = `active_directory_domain_service_replica_set api_management_{gateway_api,group_user,product_api,product_group,product_tag}
  app_service_{custom_hostname_binding,public_certificate} application_insights_api_key automation_job_schedule
  backup_container_storage_account cdn_frontdoor_rule_set data_protection_backup_policy_{blob_storage,disk,postgresql}
  express_route_{circuit,port}_authorization iothub_consumer_group kusto_cluster_principal_assignment log_analytics_saved_search
  machine_learning_inference_cluster management_lock marketplace_agreement monitor_private_link_scoped_service
  mssql_outbound_firewall_rule mysql_flexible_database netapp_snapshot network_packet_capture
  network_interface_{application_gateway_backend_address_pool,application_security_group,backend_address_pool,nat_rule,security_group}_association
  postgresql_{configuration,database,firewall_rule,flexible_server_active_directory_administrator} redis_linked_server
  role_assignment site_recovery_{fabric,network_mapping,protection_container} static_site_custom_domain
  subnet_{nat_gateway,network_security_group,route_table}_association virtual_desktop_workspace_application_group_association
  virtual_hub_bgp_connection`;

export const toVersion4 = (): Rule[] => [
  ...Object.entries(SWITCHES).flatMap(([at, names]) =>
    names.split(" ").map((name) => rename(`${at}.enable_${name}`, `${name}_enabled`)),
  ),
  ...NEVER_UPDATED.split(/\s+/).map((type) => drop(`azurerm_${type}.timeouts.update`)),
  custom("provider.subscription_id", { shows: "nothing", isOptional: true, write: askForSubscription }),
  gone("azurerm_api_management.policy", "Move it to an azurerm_api_management_policy, and import that."),
  rename("azurerm_api_management_api.soap_pass_through", "api_type", {
    as: 'value ? "soap" : null',
    read: 'self.api_type == "soap"',
  }),
  gone(
    "azurerm_app_service_environment",
    "Azure has retired version 2 of the service. Move to an azurerm_app_service_environment_v3.",
  ),
  rename("azurerm_automation_software_update_configuration.error_meesage", "error_message"),
  drop("azurerm_automation_software_update_configuration.operating_system"),
  rename(
    "azurerm_automation_software_update_configuration.{linux,windows}.classification_included",
    "classifications_included",
    { as: "[value]" },
  ),
  attributeToBlocks("azurerm_bot_channel_web_chat.site_names", "site", { name: "value" }),
  opposite("azurerm_bot_channels_registration.isolated_network_enabled", "public_network_access_enabled"),
  drop("azurerm_bot_connection.tags"),
  rename("azurerm_cdn_frontdoor_origin.health_probes_enabled", "enabled"),
  rename("azurerm_cognitive_deployment.scale.type", "name"),
  rename("azurerm_cognitive_deployment.scale", "sku"),

  onWhenPresent("azurerm_container_registry.encryption.enabled"),
  { ...objectsToBlocks("azurerm_container_registry.{retention,trust}_policy"), shows: "gone" },
  flattenBlock(
    "azurerm_container_registry.retention_policy",
    { retention_policy_in_days: "it_enabled ? it_days : null" },
    { defaults: { enabled: "false", days: "7" } },
  ),
  flattenBlock("azurerm_container_registry.trust_policy", { trust_policy_enabled: "it_enabled" }),
  gone(
    "azurerm_cosmosdb_account.connection_strings",
    "Read primary_sql_connection_string, or the like for the account's kind.",
  ),
  convert("azurerm_cosmosdb_account.ip_range_filter", 'compact(split(",", value))', 'join(",", self.ip_range_filter)'),
  keepDefault("azurerm_cosmosdb_account.minimal_tls_version", "Tls", { risk: "Clients may use TLS 1.0." }),
  rename("azurerm_cosmosdb_sql_container.partition_key_path", "partition_key_paths", {
    as: "[value]",
    read: "self.partition_key_paths[0]",
  }),
  replaceType("azurerm_dashboard", "azurerm_portal_dashboard"),
  rename(
    "azurerm_data_protection_backup_policy_blob_storage.retention_duration",
    "operational_default_retention_duration",
  ),
  keepUnmanaged("azurerm_databricks_workspace.custom_parameters.no_public_ip"),
  drop("azurerm_dev_test_lab.storage_type"),
  drop("azurerm_dns_zone.soa_record.host_name"),
  drop("azurerm_{eventhub,servicebus}_namespace.zone_redundant"),
  keepUnmanaged("azurerm_{eventhub,servicebus}_namespace.minimum_tls_version"),
  drop("azurerm_hdinsight_kafka_cluster.roles.kafka_management_node.username"),
  keepUnmanaged("azurerm_iothub.{event_hub_partition_count,min_tls_version}"),
  keepUnmanaged("azurerm_iothub.fallback_route.enabled"),
  keepUnmanaged("azurerm_iotcentral_application.template"),
  keepUnmanaged("azurerm_netapp_volume.snapshot_directory_visible"),
  keepDefault("azurerm_api_management_diagnostic.operation_name_format", "Name"),
  keepDefault("azurerm_log_analytics_cluster.size_gb", 1000),
  // It used to follow from having a subnet.
  keepDefault("azurerm_postgresql_flexible_server.public_network_access_enabled", false, {
    when: ({ body }) => body.has("delegated_subnet_id"),
  }),

  move(`${CLUSTER}.api_server_authorized_ip_ranges`, "api_server_access_profile.authorized_ip_ranges"),
  rename(`${CLUSTER}.api_server_access_profile.vnet_integration_enabled`, "virtual_network_integration_enabled"),
  rename(`${CLUSTER}.automatic_channel_upgrade`, "automatic_upgrade_channel"),
  rename(`${CLUSTER}.node_os_channel_upgrade`, "node_os_upgrade_channel"),
  drop(`${CLUSTER}.enable_pod_security_policy`, {
    ifOneOf: [false],
    otherwise: "Kubernetes 1.25 dropped these policies. Remove it.",
  }),
  drop(`${CLUSTER}.public_network_access_enabled`),
  drop(`${CLUSTER}.azure_active_directory_role_based_access_control.managed`, {
    ifOneOf: [true],
    otherwise:
      "Move the cluster to the managed Entra integration, and remove this and the client and server applications.",
  }),
  keepDefault(`${CLUSTER}.auto_scaler_profile.skip_nodes_with_local_storage`, true),
  drop(`${CLUSTER}.network_profile.docker_bridge_cidr`),
  rename(`${CLUSTER}.network_profile.ebpf_data_plane`, "network_data_plane"),
  drop(`${CLUSTER}.storage_profile.disk_driver_version`, { ifOneOf: ["v1"] }),
  rename(`${CLUSTER}.web_app_routing.dns_zone_id`, "dns_zone_ids", { as: "compact([value])" }),
  ...NODE_POOLS.flatMap((pool) => [
    drop(`${pool}.custom_ca_trust_enabled`, { ifOneOf: [false] }),
    gone(`${pool}.message_of_the_day`, "Remove it, or set it with the azapi provider."),
    keepDefault(`${pool}.kubelet_config.cpu_cfs_quota_enabled`, false),
  ]),
  drop("azurerm_kusto_cluster.engine"),
  keepDefault("azurerm_{lb,public_ip}.sku", "Basic", { risk: "Azure has retired Basic, so a new one cannot be made." }),
  move(`${SCALE_SETS}.scale_in_policy`, "scale_in.rule"),
  rename(`${SCALE_SETS}.gallery_applications.package_reference_id`, "version_id"),
  rename(`${SCALE_SETS}.gallery_applications.configuration_reference_blob_uri`, "configuration_blob_uri"),
  rename(`${SCALE_SETS}.gallery_applications`, "gallery_application"),
  rename(`${SCALE_SETS}.terminate_notification`, "termination_notification"),
  custom(`${WEB_APPS}.site_config.auto_heal_enabled`, {
    read: "length(self.auto_heal_setting) > 0",
    write: dropAutoHeal,
  }),
  rename(`${WEB_APPS}.site_config.auto_heal_setting.trigger.status_code.win32_status`, "win32_status_code"),
  gone(
    "azurerm_linux_web_app{,_slot}.site_config.application_stack.docker_image{,_tag}",
    "Write docker_image_name as image:tag, and the registry in docker_registry_url.",
  ),
  keepDefault("azurerm_logic_app_standard.version", "~3"),
  objectsToBlocks("azurerm_logic_app_standard.site_config.{,scm_}ip_restriction"),
  drop("azurerm_machine_learning_compute_instance.location"),
  rename(
    "azurerm_machine_learning_workspace.public_access_behind_virtual_network_enabled",
    "public_network_access_enabled",
  ),
  keepDefault("azurerm_machine_learning_workspace.public_network_access_enabled", false),
  onWhenPresent("azurerm_{managed_disk,snapshot}.encryption_settings.enabled"),
  rename("azurerm_managed_application.parameters", "parameter_values", { as: AS_PARAMETERS }),
  drop("data.azurerm_{eventgrid_domain,eventgrid_topic,logic_app_standard,network_ddos_protection_plan}.tags"),
  drop("azurerm_management_group_policy_remediation.resource_discovery_mode"),
  rename(
    "azurerm_{management_group,resource,resource_group,subscription}_policy_remediation.policy_definition_id",
    "policy_definition_reference_id",
  ),
  nowRequired("azurerm_{maps_account,monitor_activity_log_alert}.location", '"global"'),
  gone(
    "azurerm_{mariadb,mysql}_{configuration,database,firewall_rule,server,virtual_network_rule}",
    "Azure has retired single servers. Move the data to an azurerm_mysql_flexible_server.",
  ),
  gone(
    "azurerm_{disk_pool,integration_service_environment,logz_monitor,media_services_account,mobile_network,video_analyzer}",
    RETIRED,
  ),
  onWhenPresent("azurerm_monitor_{,aad_}diagnostic_setting.log.enabled"),
  rename("azurerm_monitor_{,aad_}diagnostic_setting.log", "enabled_log"),
  rename("data.azurerm_monitor_diagnostic_categories.logs", "log_category_types"),
  gone(
    "azurerm_monitor_action_rule_{action_group,suppression}",
    "Write it as the azurerm_monitor_alert_processing_rule of the same kind.",
  ),
  gone(
    "azurerm_monitor_log_profile",
    "Send the activity log on with an azurerm_monitor_diagnostic_setting for the subscription.",
  ),
  drop("azurerm_recovery_services_vault_resource_guard_association.name"),
  drop("azurerm_{redis_enterprise_database,vpn_gateway_nat_rule}.resource_group_name"),
  drop("data.azurerm_redis_enterprise_database.resource_group_name"),
  keepUnmanaged("azurerm_redis_cache.redis_version"),
  opposite("azurerm_route_table.disable_bgp_route_propagation", "bgp_route_propagation_enabled"),
  nowRequired("azurerm_security_center_contact.name", '"default1"'),
  rename("azurerm_sentinel_alert_rule_scheduled.incident_configuration.create_incident", "create_incident_enabled"),
  ...["alert_details", "custom_details", "entities"].map((name) =>
    rename(`azurerm_sentinel_alert_rule_scheduled.incident_configuration.grouping.group_by_${name}`, `by_${name}`),
  ),
  rename("azurerm_sentinel_alert_rule_scheduled.incident_configuration", "incident"),
  ...parentById("azurerm_sentinel_log_analytics_workspace_onboarding.workspace_name", {
    type: "azurerm_log_analytics_workspace",
    id: "workspace_id",
  }),
  gone("azurerm_servicebus_namespace_network_rule_set", "Move its rules to the namespace's network_rule_set block."),
  drop("azurerm_site_recovery_replicated_vm.network_interface.is_primary"),
  nowRequired("azurerm_spring_cloud_gateway_route_config.protocol", '"HTTP"'),
  gone(
    "azurerm_sql_{server,database,elasticpool,failover_group,firewall_rule,virtual_network_rule,managed_database,managed_instance}",
    "Declare it as the azurerm_mssql type of the same name, whose arguments differ, and import it by its id.",
  ),
  gone(
    "azurerm_sql_active_directory_administrator",
    "Move it to the azuread_administrator block of the azurerm_mssql_server.",
  ),
  replaceType("data.azurerm_sql_server", "azurerm_mssql_server"),
  keepDefault("azurerm_storage_account.cross_tenant_replication_enabled", true, {
    risk: "Objects may be replicated to another tenant.",
  }),
  gone(
    "azurerm_storage_share_directory.{share_name,storage_account_name}",
    "Set storage_share_url to the share's url.",
  ),
  ...parentById("azurerm_storage_table_entity.table_name", {
    type: "azurerm_storage_table",
    id: "storage_table_id",
    implied: ["storage_account_name"],
  }),
  ...["", "data."].flatMap((kind) => [
    endpointPolicies(`${kind}azurerm_subnet.enforce_private_link_endpoint_network_policies`, "Disabled", "Enabled"),
    endpointPolicies(`${kind}azurerm_subnet.private_endpoint_network_policies_enabled`, "Enabled", "Disabled"),
    opposite(
      `${kind}azurerm_subnet.enforce_private_link_service_network_policies`,
      "private_link_service_network_policies_enabled",
    ),
  ]),
  keepDefault("azurerm_subnet.private_endpoint_network_policies", "Enabled"),

  nowRequired("azurerm_synapse_sql_pool.storage_account_type", '"GRS"'),
  keepDefault(
    "azurerm_synapse_{sql_pool,workspace}_vulnerability_assessment.recurring_scans.email_subscription_admins_enabled",
    false,
  ),
  gone(
    "azurerm_synapse_workspace.{,sql_}aad_admin",
    "Move it to the azurerm_synapse_workspace resource of the same name, and import that.",
  ),
  gone(
    "azurerm_template_deployment",
    "Declare it as an azurerm_resource_group_template_deployment, whose parameters are JSON, and import it.",
  ),
  rename("azurerm_virtual_network.subnet.address_prefix", "address_prefixes", {
    as: "[value]",
    read: "self.address_prefixes[0]",
  }),
  ...["external", "internal"].map((side) =>
    attributeToBlocks(`azurerm_vpn_gateway_nat_rule.${side}_address_space_mappings`, `${side}_mapping`, {
      address_space: "value",
    }),
  ),
  attributeToBlocks(
    "azurerm_web_application_firewall_policy.managed_rules.managed_rule_set.rule_group_override.disabled_rules",
    "rule",
    { id: "value", enabled: "false" },
  ),
  ...exactCases(4),
];

function opposite(at: string, name: string): Rule {
  return rename(at, name, { as: "!value", read: `!self.${name}` });
}

function endpointPolicies(at: string, whenTrue: string, whenFalse: string): Rule {
  return rename(at, "private_endpoint_network_policies", {
    as: `value ? "${whenTrue}" : "${whenFalse}"`,
    read: `self.private_endpoint_network_policies == "${whenTrue}"`,
  });
}

function askForSubscription(place: Place): void {
  if (place.lacks(place.name))
    place.note(undefined, {
      message: `${place.release} may refuse to start without a subscription, where it used to take the Azure CLI's.`,
      remedy: "Set subscription_id here, or ARM_SUBSCRIPTION_ID.",
    });
}

/** The two had to be set together, and the block now stands for both. */
function dropAutoHeal({ body, name }: Place): void {
  const isOn = body.value(name);
  if (!isOn) return;
  for (const block of body.blocks("auto_heal_setting").filter(({ repeat }) => !repeat))
    body.replace(block, ...(truthOf(isOn) === false ? [] : [{ ...block, repeat: onlyWhen(isOn, block.name) }]));
  body.take(name);
}
