import {
  custom,
  drop,
  exactCase,
  expression,
  flattenBlock,
  gone,
  keepDefault,
  link,
  listOf,
  move,
  nowRequired,
  nowRequiredBlock,
  type Place,
  type Rule,
  rename,
  replaceType,
} from "../../operations/index.ts";
import { exactCases } from "./capitals.ts";
import { parentById } from "./parents.ts";

const NIC = "azurerm_network_interface";
const IN_AZUREAD = "The azuread provider has it under the same name, without azurerm_. Import it there.";
const KEY_VAULT = { type: "azurerm_key_vault", id: "key_vault_id" };

const RENAMED_TYPES: Readonly<Record<string, string>> = {
  autoscale_setting: "monitor_autoscale_setting",
  ddos_protection_plan: "network_ddos_protection_plan",
  iot_dps: "iothub_dps",
  iot_dps_certificate: "iothub_dps_certificate",
  log_analytics_workspace_linked_service: "log_analytics_linked_service",
  private_link_endpoint: "private_endpoint",
  recovery_network_mapping: "site_recovery_network_mapping",
  recovery_replicated_vm: "site_recovery_replicated_vm",
  recovery_services_fabric: "site_recovery_fabric",
  recovery_services_protected_vm: "backup_protected_vm",
  recovery_services_protection_container: "site_recovery_protection_container",
  recovery_services_protection_container_mapping: "site_recovery_protection_container_mapping",
  recovery_services_protection_policy_vm: "backup_policy_vm",
  recovery_services_replication_policy: "site_recovery_replication_policy",
};

/** Each list of an interface's IP configuration, the association that took it over, and that one's argument. */
const POOLS = [
  [
    "application_gateway_backend_address_pools_ids",
    "application_gateway_backend_address_pool",
    "backend_address_pool_id",
  ],
  ["load_balancer_backend_address_pools_ids", "backend_address_pool", "backend_address_pool_id"],
  ["load_balancer_inbound_nat_rules_ids", "nat_rule", "nat_rule_id"],
] as const;

export const toVersion2 = (): Rule[] => [
  nowRequiredBlock("provider.features"),
  ...Object.entries(RENAMED_TYPES).map(([old, type]) => replaceType(`azurerm_${old}`, `azurerm_${type}`)),
  replaceType("data.azurerm_builtin_role_definition", "azurerm_role_definition"),
  replaceType("data.azurerm_private_link_endpoint_connection", "azurerm_private_endpoint_connection"),
  replaceType("data.azurerm_recovery_services_protection_policy_vm", "azurerm_backup_policy_vm"),
  gone("azurerm_azuread_{application,service_principal,service_principal_password}", IN_AZUREAD),
  gone(
    "data.azurerm_azuread_{application,service_principal}",
    "The azuread provider has it, without azurerm_ in its name.",
  ),
  gone("azurerm_connection_monitor", "Declare it as an azurerm_network_connection_monitor, which tests in groups."),
  gone("azurerm_container_service", "Azure has retired the service. Move the work to an azurerm_kubernetes_cluster."),
  gone(
    "azurerm_{,monitor_}metric_alertrule",
    "Azure has retired classic alerts. Write an azurerm_monitor_metric_alert.",
  ),
  gone("azurerm_scheduler_job{,_collection}", "Azure has retired Scheduler. Write an azurerm_logic_app_workflow."),

  flattenBlock(
    "azurerm_api_management.sku",
    { sku_name: '"${it_name}_${it_capacity}"' },
    { defaults: { capacity: "1" } },
  ),
  flattenBlock(
    "azurerm_{automation_account,cognitive_account,devspace_controller,key_vault,mariadb_server,mysql_server,notification_hub_namespace,postgresql_server,relay_namespace}.sku",
    { sku_name: "it_name" },
    { read: "[{ name = self.sku_name }]" },
  ),
  nowRequired("azurerm_automation_account.sku_name", '"Basic"'),
  drop("data.azurerm_key_vault.sku", { read: "[{ name = self.sku_name }]" }),
  ...["backend", "frontend"].flatMap((side) =>
    ["ssl30", "tls10", "tls11"].map((protocol) => enabled(`${side}_${protocol}`, `${side}_${protocol}`)),
  ),
  enabled("triple_des_{chipers,ciphers}", "triple_des_ciphers"),
  custom("azurerm_app_service{,_slot}.site_config.ip_restriction.subnet_mask", {
    sample: "255.255.255.0",
    write: maskToPrefix,
  }),
  gone(
    "azurerm_{app_service,app_service_slot,function_app}.site_config.virtual_network_name",
    "Connect it with an azurerm_app_service_virtual_network_swift_connection.",
  ),
  flattenBlock("azurerm_app_service_plan.properties", {
    app_service_environment_id: "it_app_service_environment_id",
    per_site_scaling: "it_per_site_scaling",
    reserved: "it_reserved",
  }),
  move("azurerm_application_gateway.disabled_ssl_protocols", "ssl_policy.disabled_protocols"),
  rename("azurerm_application_gateway.backend_address_pool.fqdn_list", "fqdns"),
  rename("azurerm_application_gateway.backend_address_pool.ip_address_list", "ip_addresses"),
  keepDefault("azurerm_application_gateway.probe.match.body", "*"),
  nowRequired("azurerm_application_gateway.identity.type", '"UserAssigned"'),
  rename("azurerm_automation_{credential,runbook,schedule}.account_name", "automation_account_name"),
  keepDefault("azurerm_availability_set.managed", false),
  rename("azurerm_container_group.container.command", "commands", { as: 'split(" ", value)' }),
  move("azurerm_container_group.container.port", "container.ports.port", { read: false }),
  move("azurerm_container_group.container.protocol", "container.ports.protocol", { as: "upper(value)" }),
  custom("azurerm_container_registry.storage_account", {
    write: ({ body, name }) => body.has("storage_account_id") && body.take(name),
  }),
  rename("azurerm_cosmosdb_account.failover_policy.priority", "failover_priority"),
  rename("azurerm_cosmosdb_account.failover_policy", "geo_location"),
  drop("azurerm_dns_cname_record.records"),
  custom("azurerm_dns_ns_record.record", { to: "records", write: nameServers }),
  drop("azurerm_dns_zone.zone_type", {
    ifOneOf: ["Public"],
    otherwise: "Move a private zone to an azurerm_private_dns_zone.",
  }),
  gone(
    "azurerm_dns_zone.{registration,resolution}_virtual_network_ids",
    "Link each network to an azurerm_private_dns_zone instead.",
  ),
  drop("azurerm_eventhub{,_authorization_rule,_consumer_group,_namespace_authorization_rule}.location"),
  drop("azurerm_eventhub_namespace.kafka_enabled"),
  rename("azurerm_firewall.ip_configuration.internal_public_ip_address_id", "public_ip_address_id"),
  rename("data.azurerm_firewall.ip_configuration.internal_public_ip_address_id", "public_ip_address_id"),
  keepDefault("azurerm_frontdoor.routing_rule.forwarding_configuration.cache_enabled", true),
  keepDefault(
    "azurerm_frontdoor.routing_rule.forwarding_configuration.cache_query_parameter_strip_directive",
    "StripNone",
  ),
  keepDefault("azurerm_frontdoor.routing_rule.forwarding_configuration.forwarding_protocol", "MatchRequest", {
    risk: "A request that came over HTTP goes on over HTTP.",
  }),
  drop("azurerm_frontdoor.frontend_endpoint.custom_https_provisioning_enabled", {
    ifOneOf: [false],
    otherwise:
      "Move it and custom_https_configuration to an azurerm_frontdoor_custom_https_configuration, and import that.",
  }),
  rename("azurerm_function_app.site_config.ip_restriction.subnet_id", "virtual_network_subnet_id"),
  drop("azurerm_iothub{,_dps}.sku.tier"),
  ...parentById("azurerm_key_vault_access_policy.vault_name", KEY_VAULT),
  ...parentById("azurerm_key_vault_{certificate,key,secret}.vault_uri", { ...KEY_VAULT, by: "vault_uri", implied: [] }),
  ...parentById("data.azurerm_key_vault_{key,secret}.vault_uri", { ...KEY_VAULT, by: "vault_uri", implied: [] }),
  custom("azurerm_kubernetes_cluster.agent_pool_profile", { to: "default_node_pool", write: defaultNodePool }),
  keepDefault("azurerm_kubernetes_cluster.network_profile.load_balancer_sku", "basic"),
  drop("azurerm_lb_{backend_address_pool,nat_pool,nat_rule,probe,rule}.location"),
  flattenBlock("azurerm_log_analytics_linked_service.linked_service_properties", { resource_id: "it_resource_id" }),
  keepDefault("azurerm_monitor_metric_alert.auto_mitigate", false),

  drop(`${NIC}.{applied_dns_servers,internal_fqdn,mac_address,virtual_machine_id}`),
  link(`${NIC}.network_security_group_id`, `${NIC}_security_group_association`, {
    content: { network_interface_id: "self.id", network_security_group_id: "value" },
    id: '"${self.id}|${value}"',
  }),
  link(`${NIC}.ip_configuration.application_security_group_ids`, `${NIC}_application_security_group_association`, {
    content: { network_interface_id: "self.id", application_security_group_id: "value" },
    id: '"${self.id}|${value}"',
  }),
  ...POOLS.map(([list, association, argument]) =>
    link(`${NIC}.ip_configuration.${list}`, `${NIC}_${association}_association`, {
      content: { network_interface_id: "self.id", ip_configuration_name: "name", [argument]: "value" },
      id: '"${self.id}/ipConfigurations/${name}|${value}"',
    }),
  ),
  drop(`${NIC}_application_security_group_association.ip_configuration_name`),
  { ...exactCase("azurerm_public_ip.public_ip_address_allocation", "Static Dynamic"), shows: "gone" },
  rename("azurerm_public_ip.public_ip_address_allocation", "allocation_method"),
  drop("azurerm_servicebus_{queue,subscription,topic}.location"),
  drop("azurerm_servicebus_queue.support_ordering"),
  keepDefault("azurerm_servicebus_queue.enable_batched_operations", false),
  drop("azurerm_servicebus_subscription.dead_lettering_on_filter_evaluation_exceptions"),
  drop("azurerm_servicebus_topic.enable_filtering_messages_before_publishing"),

  drop("azurerm_storage_account.{account_encryption_source,enable_blob_encryption,enable_file_encryption}"),
  custom("azurerm_storage_account.account_type", {
    read: '"${self.account_tier}_${self.account_replication_type}"',
    write: ({ body, name }) => body.has("account_tier") && body.take(name),
  }),
  drop("azurerm_storage_account.enable_advanced_threat_protection", {
    ifOneOf: [false],
    otherwise: "Declare an azurerm_advanced_threat_protection for the account, and import it.",
  }),
  keepDefault("azurerm_storage_account.account_kind", "Storage"),
  keepDefault("azurerm_storage_account.enable_https_traffic_only", false, { risk: "The account accepts plain HTTP." }),
  // Major 1 could not forbid it, and a later release of 2 does so unless it is told not to.
  keepDefault("azurerm_storage_account.allow_blob_public_access", true, {
    risk: "A container in the account may be made public.",
  }),
  drop("azurerm_storage_blob.attempts"),
  drop("azurerm_storage_{blob,container,queue,share,table}.resource_group_name"),
  drop("azurerm_subnet.ip_configurations"),
  ...["network_security_group", "route_table"].map((name) =>
    link(`azurerm_subnet.${name}_id`, `azurerm_subnet_${name}_association`, {
      content: { subnet_id: "self.id", [`${name}_id`]: "value" },
      id: "self.id",
    }),
  ),
  ...parentById("azurerm_virtual_machine_extension.virtual_machine_name", {
    type: "azurerm_virtual_machine",
    id: "virtual_machine_id",
  }),
  drop("azurerm_virtual_machine_extension.location"),
  keepDefault("azurerm_virtual_network_peering.allow_virtual_network_access", false),
  drop("azurerm_virtual_wan.security_provider_name"),
  rename("data.azurerm_client_config.service_principal_application_id", "client_id"),
  rename("data.azurerm_client_config.service_principal_object_id", "object_id"),
  rename("data.azurerm_virtual_network.address_spaces", "address_space"),
  drop("data.azurerm_{managed_disk,public_ip}.tags"),
  drop("data.azurerm_{managed_disk,public_ip,public_ip_prefix,redis_cache}.zones"),
  drop("data.azurerm_batch_pool.{certificate,network_configuration,start_task}"),
  ...exactCases(2),
];

/** These switches were named the wrong way round: `disable_x = true` turned it on. */
function enabled(old: string, name: string): Rule {
  return rename(`azurerm_api_management.security.disable_${old}`, `enable_${name}`);
}

function maskToPrefix({ body, name }: Place): void {
  const [address, mask] = [body.value("ip_address"), body.value(name)?.constant ?? (body.has(name) ? undefined : null)];
  if (!address || typeof mask !== "string") return;
  const bits = mask.split(".").map((part) => Number(part).toString(2));
  const length = expression(String(bits.join("").replaceAll("0", "").length));
  body.set("ip_address", expression('"${address}/${length}"', { address, length }));
  body.take(name);
}

function nameServers({ body, name }: Place): void {
  const blocks = body.blocks(name);
  if (blocks.length === 0 || blocks.some(({ repeat }) => repeat)) return;
  body.take(name);
  body.set("records", listOf(blocks.flatMap((block) => block.body.value("nsdname") ?? [])));
}

function defaultNodePool(place: Place): void {
  const [pool, second] = place.body.blocks(place.name);
  if (!pool) return;
  if (second || pool.repeat) {
    place.review(pool, {
      message: `In ${place.release} a cluster holds one node pool, and this one may have several.`,
      remedy:
        "Make the first the default_node_pool, and import each other one as an azurerm_kubernetes_cluster_node_pool.",
    });
    return;
  }
  const { body } = pool;
  for (const item of body.named("count")) body.replace(item, { ...item, name: "node_count" });
  if (!body.has("node_count") && !body.has("enable_auto_scaling")) body.set("node_count", expression("1"));
  if (!body.has("type")) body.set("type", expression('"AvailabilitySet"'));
  body.take("os_type");
  place.body.replace(pool, { ...pool, name: "default_node_pool" });
}
