/** What the example of a rule needs that no schema tells, by the start of the rule's `at`. */

export interface Hint {
  /** Other arguments to set: the expression, or `true` for a variable. */
  readonly set?: Readonly<Record<string, string | true>>;
  /** Why no release on conda-forge can check it. */
  readonly skip?: string;
}

const BETA = { skip: "only google-beta has its successor" };

export const HINTS: Readonly<Record<string, Hint>> = {
  "azurerm_app_service.site_config.ip_restriction": { set: { "site_config.ip_restriction.ip_address": true } },
  "azurerm_app_service_slot.site_config.ip_restriction": { set: { "site_config.ip_restriction.ip_address": true } },
  "azurerm_frontdoor.routing_rule": { set: { "frontend_endpoint.custom_https_provisioning_enabled": "false" } },
  "azurerm_key_vault.sku": { set: { "sku.name": true } },
  "azurerm_lb.frontend_ip_configuration.zones": {
    set: { sku: '"Standard"', "frontend_ip_configuration.subnet_id": true },
  },
  "azurerm_public_ip.zones": { set: { sku: '"Standard"' } },
  google_bigtable_instance: { set: { cluster_id: true, zone: true } },
  "google_compute_instance_group_manager.rolling_update_policy": BETA,
  "google_compute_region_instance_group_manager.rolling_update_policy": BETA,
  "google_storage_bucket.lifecycle_rule.condition.send_age_if_zero": { set: { "lifecycle_rule.condition.age": "0" } },
  "google_vpc_access_connector.max_throughput": { set: { max_instances: true } },
  "google_vpc_access_connector.min_throughput": { set: { min_instances: true } },
};

export function hintFor(at: string): Hint {
  const hints = Object.entries(HINTS).filter(([start]) => `${at}.`.startsWith(`${start}.`));
  return {
    skip: hints.find(([, { skip }]) => skip)?.[1].skip,
    set: Object.assign({}, ...hints.map(([, { set }]) => set)),
  };
}
