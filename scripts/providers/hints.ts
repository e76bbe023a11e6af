/** What the example of a rule needs that no schema tells, by the start of the rule's `at`. */

export interface Hint {
  /** Other arguments to set: the expression, or `true` for a variable. */
  readonly set?: Readonly<Record<string, string | true>>;
  /** Why no release on conda-forge can check it. */
  readonly skip?: string;
}

const BETA = { skip: "only google-beta has its successor" };

export const HINTS: Readonly<Record<string, Hint>> = {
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
