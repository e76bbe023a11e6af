import {
  attributeToBlocks,
  custom,
  drop,
  expression,
  flattenBlock,
  gone,
  keepDefault,
  keepUnmanaged,
  link,
  move,
  nowRequired,
  nowRequiredBlock,
  objectsToBlocks,
  type Place,
  type Rule,
  rename,
  renamedValues,
  replaceType,
} from "../../operations/index.ts";
import { exactCases } from "./capitals.ts";
import { clusterToVersion3 } from "./kubernetes-cluster.ts";
import { parentById } from "./parents.ts";

const FACTORY_PARTS =
  "dataset_{azure_blob,binary,cosmosdb_sqlapi,delimited_text,http,json,mysql,parquet,postgresql,snowflake,sql_server_table} " +
  "integration_runtime_{azure,azure_ssis,managed,self_hosted} {pipeline,trigger_schedule} " +
  "linked_service_azure_{blob_storage,databricks,file_storage,function,sql_database,table_storage} " +
  "linked_service_{cosmosdb,cosmosdb_mongoapi,data_lake_storage_gen2,key_vault,mysql,odata,postgresql,sftp,snowflake,sql_server,synapse,web}";
const SCALE_SETS = "azurerm_{linux,orchestrated,windows}_virtual_machine_scale_set";
const DATABASES = "azurerm_{mariadb,mysql,postgresql}_server";
const OLD_TLS = "Clients may use TLS 1.0.";
const RETIRED =
  "Azure has retired the service. Remove the block, and take the object out of the state with `state rm`.";
export const AS_PARAMETERS = "jsonencode({ for name, each in value : name => { value = each } })";
const ZONES = 'value == "No-Zone" ? null : value == "Zone-Redundant" ? ["1", "2", "3"] : [value]';

export const toVersion3 = (): Rule[] => [
  drop("provider.{skip_credentials_validation,use_msal}"),
  drop("provider.features.network"),
  rename("provider.metadata_url", "metadata_host"),
  rename("azurerm_api_management.security.enable_triple_des_ciphers", "triple_des_ciphers_enabled"),
  rename("azurerm_api_management_custom_domain.proxy", "gateway"),
  drop("azurerm_api_management_diagnostic.enabled"),
  replaceType("azurerm_api_management_property", "azurerm_api_management_named_value"),
  rename("azurerm_app_service_environment.user_whitelisted_ip_ranges", "allowed_user_ip_cidrs"),
  keepDefault("azurerm_automation_schedule.timezone", "UTC"),
  drop(
    "azurerm_{backup_policy_file_share,backup_policy_vm,backup_protected_vm,log_analytics_linked_service,log_analytics_storage_insights,netapp_snapshot}.tags",
  ),
  ...["", "data."].flatMap((kind) => [
    rename(`${kind}azurerm_batch_pool.start_task.environment`, "common_environment_properties"),
    rename(`${kind}azurerm_batch_pool.start_task.max_task_retry_count`, "task_retry_maximum"),
    ...["primary", "primary_readonly", "secondary", "secondary_readonly"].map((key) =>
      rename(`${kind}azurerm_cosmosdb_account.${key}_master_key`, `${key}_key`),
    ),
    rename(`${kind}azurerm_management_group.group_id`, "name"),
    rename(`${kind}azurerm_mssql_server.identity.user_assigned_identity_ids`, "identity_ids"),
    rename(`${kind}azurerm_storage_account.allow_blob_public_access`, "allow_nested_items_to_be_public"),
  ]),
  rename("azurerm_cdn_endpoint.host_name", "fqdn"),
  rename("azurerm_cognitive_account.outbound_network_access_restrited", "outbound_network_access_restricted"),
  objectsToBlocks("azurerm_cognitive_account.network_acls.virtual_network_rules"),
  attributeToBlocks("azurerm_cognitive_account.network_acls.virtual_network_subnet_ids", "virtual_network_rules", {
    subnet_id: "value",
  }),
  objectsToBlocks("azurerm_container_registry.georeplications"),
  attributeToBlocks("azurerm_container_registry.georeplication_locations", "georeplications", { location: "value" }),
  gone(
    "azurerm_container_registry.storage_account_id",
    "Azure has retired classic registries. Upgrade this one, and remove the argument.",
  ),
  drop("azurerm_cosmosdb_account.geo_location.prefix"),
  ...FACTORY_PARTS.split(" ").flatMap((part) =>
    parentById(`azurerm_data_factory_${part}.data_factory_name`, {
      type: "azurerm_data_factory",
      id: "data_factory_id",
    }),
  ),
  renamedValues("azurerm_data_factory.identity.type", {
    "SystemAssigned,UserAssigned": "SystemAssigned, UserAssigned",
  }),
  drop("azurerm_data_factory_linked_service_odbc.resource_group_name"),
  rename("azurerm_data_factory_dataset_snowflake.structure_column", "schema_column"),
  rename("azurerm_data_factory_integration_runtime_self_hosted.auth_key_1", "primary_authorization_key"),
  rename("azurerm_data_factory_integration_runtime_self_hosted.auth_key_2", "secondary_authorization_key"),
  gone(
    "azurerm_data_lake_{analytics_account,analytics_firewall_rule,store,store_file,store_firewall_rule,store_virtual_network_rule}",
    RETIRED,
  ),
  gone(
    "azurerm_{devspace_controller,hdinsight_ml_services_cluster,hdinsight_rserver_cluster,hdinsight_storm_cluster}",
    RETIRED,
  ),
  gone("azurerm_service_fabric_mesh_{application,local_network,secret,secret_value}", RETIRED),
  rename("azurerm_{dedicated_host_group,managed_disk}.zones", "zone", {
    as: "one(value)",
    read: "compact([self.zone])",
  }),
  drop("azurerm_eventgrid_event_subscription.topic_name"),
  flattenBlock("azurerm_eventgrid_event_subscription.eventhub_endpoint", { eventhub_endpoint_id: "it_eventhub_id" }),
  flattenBlock("azurerm_eventgrid_event_subscription.hybrid_connection_endpoint", {
    hybrid_connection_endpoint_id: "it_hybrid_connection_id",
  }),
  drop("azurerm_eventhub_namespace_disaster_recovery_config.alternate_name"),
  nowRequired("azurerm_firewall.sku_name", '"AZFW_VNet"'),
  nowRequired("azurerm_firewall.sku_tier", '"Standard"'),
  drop("azurerm_firewall_policy.dns.network_rule_fqdn_enabled"),
  rename("azurerm_firewall_policy.identity.user_assigned_identity_ids", "identity_ids"),
  ...["backend_pools_send_receive_timeout_seconds", "enforce_backend_pools_certificate_name_check"].map((name) =>
    move(`azurerm_frontdoor.${name}`, `backend_pool_settings.${name}`),
  ),
  drop("azurerm_frontdoor.location"),
  keepDefault("azurerm_frontdoor_rules_engine.rule.match_condition.negate_condition", true),
  drop("azurerm_function_app{,_slot}.client_affinity_enabled"),
  custom("azurerm_function_app.storage_connection_string", {
    to: "storage_account_access_key",
    sample: { type: "azurerm_storage_account", attribute: "primary_connection_string" },
    write: storageAccount,
  }),
  rename("data.azurerm_function_app_host_keys.master_key", "primary_key"),
  drop("azurerm_hdinsight_{hadoop,hbase,interactive_query,kafka,spark}_cluster.gateway.enabled"),
  drop("azurerm_hdinsight_{hadoop,hbase,interactive_query,kafka,spark}_cluster.roles.worker_node.min_instance_count"),
  drop("azurerm_hpc_cache.root_squash_enabled"),
  rename("azurerm_iot_security_device_group.allow_rule.connection_to_ip_not_allowed", "connection_to_ips_not_allowed"),
  rename("azurerm_iot_security_device_group.allow_rule.local_user_not_allowed", "local_users_not_allowed"),
  rename("azurerm_iot_security_device_group.allow_rule.process_not_allowed", "processes_not_allowed"),
  gone("azurerm_iothub.ip_filter_rule", "Write the allowed ranges as ip_rule blocks of network_rule_set."),
  keepDefault("azurerm_iothub_dps.linked_hub.allocation_weight", 0),
  keepDefault("azurerm_iothub_dps.linked_hub.apply_allocation_policy", false),
  ...parentById("azurerm_iothub_endpoint_{eventhub,servicebus_queue,servicebus_topic,storage_container}.iothub_name", {
    type: "azurerm_iothub",
    id: "iothub_id",
    implied: [],
  }),
  drop("azurerm_key_vault.soft_delete_enabled", { read: "true" }),
  drop("data.azurerm_key_vault.soft_delete_enabled", { read: "true" }),
  renamedValues("azurerm_key_vault_key.curve", { SECP256K1: "P-256K" }),
  ...clusterToVersion3(),
  renamedValues("azurerm_kubernetes_cluster.sku_tier", { Paid: "Standard" }),
  ...["auto_stop", "disk_encryption", "purge"].map((name) =>
    rename(`azurerm_kusto_cluster.enable_${name}`, `${name}_enabled`),
  ),
  rename("azurerm_kusto_cluster.enable_streaming_ingest", "streaming_ingestion_enabled"),
  gone("azurerm_kusto_database_principal", "Declare it as an azurerm_kusto_database_principal_assignment."),

  rename("azurerm_lb.frontend_ip_configuration.availability_zone", "zones", { as: ZONES }),
  rename("azurerm_public_ip{,_prefix}.availability_zone", "zones", { as: ZONES }),
  keepUnmanaged(
    "azurerm_lb.frontend_ip_configuration.zones",
    (place) => mayBeZoned(place) && place.body.has("subnet_id"),
  ),
  keepUnmanaged("azurerm_public_ip.zones", mayBeZoned),
  keepUnmanaged("azurerm_public_ip_prefix.zones"),
  drop("azurerm_lb_{backend_address_pool,outbound_rule,probe,rule}.resource_group_name"),
  drop("data.azurerm_lb_rule.resource_group_name"),
  gone(
    "azurerm_lb_backend_address_pool.backend_address",
    "It did nothing. Remove it, or write an azurerm_lb_backend_address_pool_address.",
  ),
  rename("azurerm_lb_rule.backend_address_pool_id", "backend_address_pool_ids", {
    as: "[value]",
    read: "one(self.backend_address_pool_ids)",
  }),
  ...["iops", "mbps"].map((unit) =>
    rename(`${SCALE_SETS}.data_disk.disk_${unit}_read_write`, `ultra_ssd_disk_${unit}_read_write`),
  ),
  rename("azurerm_load_test.dataplane_uri", "data_plane_uri"),
  drop("azurerm_log_analytics_linked_service.linked_service_name"),
  rename("azurerm_log_analytics_linked_service.resource_id", "read_access_id"),
  ...parentById("azurerm_log_analytics_linked_service.workspace_name", {
    type: "azurerm_log_analytics_workspace",
    id: "workspace_id",
    implied: [],
  }),
  drop("azurerm_log_analytics_workspace.portal_url", { read: '""' }),
  rename("azurerm_log_analytics_workspace.reservation_capcity_in_gb_per_day", "reservation_capacity_in_gb_per_day"),

  rename(`${DATABASES}.ssl_enforcement`, "ssl_enforcement_enabled", {
    as: 'value == "Enabled"',
    read: 'self.ssl_enforcement_enabled ? "Enabled" : "Disabled"',
  }),
  flattenBlock(
    `${DATABASES}.storage_profile`,
    {
      storage_mb: "it_storage_mb",
      backup_retention_days: "it_backup_retention_days",
      geo_redundant_backup_enabled: 'it_geo_redundant_backup == "Enabled"',
      auto_grow_enabled: 'it_auto_grow == "Enabled"',
    },
    { defaults: { geo_redundant_backup: '"Disabled"', auto_grow: '"Enabled"' } },
  ),
  keepDefault("azurerm_{mysql,postgresql}_server.ssl_minimal_tls_version_enforced", "TLSEnforcementDisabled", {
    risk: OLD_TLS,
  }),
  gone(
    "azurerm_{mssql,sql}_{database,server}.extended_auditing_policy",
    "Move it to the server's or the database's azurerm_mssql_…_extended_auditing_policy, and import that.",
  ),
  drop("azurerm_{mssql,sql}_database.threat_detection_policy.use_server_default"),
  renamedValues("azurerm_mssql_database.storage_account_type", { GRS: "Geo", LRS: "Local", ZRS: "Zone" }),
  keepDefault("azurerm_mssql_server.minimum_tls_version", "Disabled", { risk: OLD_TLS }),
  link("azurerm_nat_gateway.public_ip_address_ids", "azurerm_nat_gateway_public_ip_association", {
    content: { nat_gateway_id: "self.id", public_ip_address_id: "value" },
    id: '"${self.id}|${value}"',
  }),
  link("azurerm_nat_gateway.public_ip_prefix_ids", "azurerm_nat_gateway_public_ip_prefix_association", {
    content: { nat_gateway_id: "self.id", public_ip_prefix_id: "value" },
    id: '"${self.id}|${value}"',
  }),
  rename("azurerm_network_connection_monitor.endpoint.virtual_machine_id", "target_resource_id"),
  replaceType("azurerm_packet_capture", "azurerm_network_packet_capture"),
  gone(
    "azurerm_policy_{assignment,remediation}",
    "Each scope has a type of its own now, such as azurerm_subscription_policy_assignment. Import it as that.",
  ),
  rename("azurerm_policy_{,set_}definition.management_group_name", "management_group_id", {
    as: '"/providers/Microsoft.Management/managementGroups/${value}"',
    read: "basename(self.management_group_id)",
  }),
  rename("azurerm_policy_set_definition.policy_definition_reference.parameters", "parameter_values", {
    as: AS_PARAMETERS,
  }),
  drop("azurerm_app_service_certificate.hosting_environment_profile_id"),
  drop("azurerm_storage_blob_inventory_policy.storage_container_name", {
    ifOneOf: [""],
    otherwise: "Set storage_container_name in each rules block instead.",
  }),
  rename("data.azurerm_netapp_volume.data_protection_replication.replication_schedule", "replication_frequency"),
  rename("data.azurerm_public_ips.attached", "attachment_status", { as: 'value ? "Attached" : "Unattached"' }),
  drop("data.azurerm_disk_access.tags"),
  rename("data.azurerm_policy_definition.management_group_id", "management_group_name"),
  replaceType(
    "azurerm_virtual_machine_configuration_policy_assignment",
    "azurerm_policy_virtual_machine_configuration_assignment",
  ),
  drop("azurerm_policy_virtual_machine_configuration_assignment.configuration.name"),
  drop("azurerm_purview_account.sku_name"),
  nowRequiredBlock("azurerm_purview_account.identity", { type: '"SystemAssigned"' }),
  { ...nowRequiredBlock("azurerm_synapse_workspace.identity", { type: '"SystemAssigned"' }), shows: "nothing" },
  keepDefault("azurerm_redis_cache.minimum_tls_version", "1.0", { risk: OLD_TLS }),
  keepUnmanaged("azurerm_search_service.{partition,replica}_count"),
  replaceType("azurerm_security_center_assessment_metadata", "azurerm_security_center_assessment_policy"),
  rename("azurerm_sentinel_alert_rule_ms_security_incident.text_whitelist", "display_name_filter"),
  rename("azurerm_sentinel_alert_rule_scheduled.incident_configuration.grouping.group_by", "group_by_entities"),
  renamedValues("azurerm_sentinel_alert_rule_scheduled.incident_configuration.grouping.entity_matching_method", {
    All: "AllEntities",
    Custom: "Selected",
    None: "AnyAlert",
  }),
  ...serviceBus("{namespace_authorization_rule,namespace_network_rule_set,queue,topic}", "namespace"),
  ...serviceBus("queue_authorization_rule", "queue", "namespace_name"),
  ...serviceBus("{subscription,topic_authorization_rule}", "topic", "namespace_name"),
  ...serviceBus("subscription_rule", "subscription", "namespace_name", "topic_name"),
  gone(
    "azurerm_signalr_service.features",
    "Set service_mode, connectivity_logs_enabled, messaging_logs_enabled or live_trace instead.",
  ),
  move("azurerm_spring_cloud_java_deployment.cpu", "quota.cpu"),
  move("azurerm_spring_cloud_java_deployment.memory_in_gb", "quota.memory", { as: '"${value}Gi"' }),

  keepDefault("azurerm_storage_account.allow_nested_items_to_be_public", false),
  keepDefault("azurerm_storage_account.min_tls_version", "TLS1_0", { risk: OLD_TLS }),
  ...parentById("azurerm_storage_account_network_rules.storage_account_name", {
    type: "azurerm_storage_account",
    id: "storage_account_id",
  }),
  nowRequired("data.azurerm_storage_account_sas.permissions.{filter,tag}", "false"),
  nowRequired("azurerm_storage_share.quota", "5120"),
  rename("azurerm_subnet.address_prefix", "address_prefixes", { as: "[value]", read: "self.address_prefixes[0]" }),
  rename("azurerm_synapse_workspace_key.cusomter_managed_key_name", "customer_managed_key_name"),
  gone(
    "azurerm_traffic_manager_endpoint",
    "Import it as an azurerm_traffic_manager_azure_endpoint, external_endpoint or nested_endpoint, as its type says.",
  ),
  gone(
    "azurerm_virtual_desktop_host_pool.registration_info",
    "Move it to an azurerm_virtual_desktop_host_pool_registration_info.",
  ),
  drop("azurerm_virtual_hub_connection.{hub_to_vitual_network,vitual_network_to_hub_gateways}_traffic_allowed"),

  drop("azurerm_virtual_network.vm_protection_enabled"),
  drop("azurerm_virtual_network_gateway.bgp_settings.peering_address", {
    read: "self.peering_addresses[0].default_addresses[0]",
  }),
  drop("azurerm_virtual_wan.allow_vnet_to_vnet_traffic"),
  move(
    "azurerm_vpn_gateway_connection.routing.propagated_route_tables",
    "routing.propagated_route_table.route_table_ids",
  ),
  ...exactCases(3),
];

function serviceBus(types: string, parent: string, ...ancestors: string[]): Rule[] {
  return parentById(`azurerm_servicebus_${types}.${parent}_name`, {
    type: `azurerm_servicebus_${parent}`,
    id: `${parent}_id`,
    implied: ["resource_group_name", ...ancestors],
  });
}

/** Azure spread what is not Basic over all zones, where the region has any. Leaving them out would now replace it. */
function mayBeZoned(place: Place): boolean {
  const sku = place.top.value("sku");
  return sku !== undefined && String(sku.constant).toLowerCase() !== "basic";
}

function storageAccount({ body, name }: Place): void {
  const item = body.argument(name);
  const text = item?.value.node?.file.slice(item.value.node) ?? "";
  const [, account] = /^((?:data\.)?azurerm_storage_account\.[^.]+)\.primary_connection_string$/.exec(text) ?? [];
  if (!item || !account) return;
  body.replace(item);
  if (!body.has("storage_account_name")) body.set("storage_account_name", expression(`${account}.name`));
  if (!body.has("storage_account_access_key"))
    body.set("storage_account_access_key", expression(`${account}.primary_access_key`));
}
