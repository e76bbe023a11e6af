/** The add-ons and the access control of a cluster, which azurerm 3 took out of their blocks. */

import {
  type Block,
  custom,
  drop,
  expression,
  flattenBlock,
  type Place,
  type Rule,
  rename,
  truthOf,
  valueFrom,
  withoutSwitch,
} from "../../operations/index.ts";

const CLUSTER = "azurerm_kubernetes_cluster";
const SWITCHES: ReadonlySet<string> = new Set(["azure_policy", "http_application_routing", "open_service_mesh"]);

export const clusterToVersion3 = (): Rule[] => [
  rename(`${CLUSTER}.private_link_enabled`, "private_cluster_enabled"),
  rename(`data.${CLUSTER}.private_link_enabled`, "private_cluster_enabled"),
  custom(`${CLUSTER}.addon_profile`, { write: liftAddOns }),
  custom(`${CLUSTER}.role_based_access_control_enabled`, { shows: "nothing", write: keepAccessControlOff }),
  custom(`${CLUSTER}.role_based_access_control`, {
    to: "azure_active_directory_role_based_access_control",
    write: liftActiveDirectory,
  }),
  flattenBlock(
    `${CLUSTER}.role_based_access_control`,
    { role_based_access_control_enabled: "it_enabled" },
    {
      read: "[{ enabled = self.role_based_access_control_enabled }]",
    },
  ),
  rename(`${CLUSTER}.default_node_pool.availability_zones`, "zones"),
  rename(`${CLUSTER}_node_pool.availability_zones`, "zones"),
  rename(`data.${CLUSTER}_node_pool.availability_zones`, "zones"),
  rename(`data.${CLUSTER}.agent_pool_profile.availability_zones`, "zones"),
  rename(`${CLUSTER}.identity.user_assigned_identity_id`, "identity_ids", {
    as: "[value]",
    read: "one(self.identity_ids)",
  }),
  drop(`data.${CLUSTER}.identity.user_assigned_identity_id`, { read: "one(self.identity_ids)" }),
];

function liftAddOns(place: Place): void {
  const { body } = place;
  for (const profile of body.blocks(place.name).filter(({ repeat }) => !repeat)) {
    for (const addOn of profile.body.items.filter((item): item is Block => item.body !== undefined)) {
      const isOn = valueFrom(addOn, "it_enabled");
      if (addOn.name === "kube_dashboard" && truthOf(isOn) !== false) {
        place.review(addOn, {
          message: `${place.release} no longer supports the dashboard add-on, and here it may be on.`,
          remedy: "Remove addon_profile: AKS no longer offers the dashboard.",
        });
        continue;
      }
      profile.body.replace(addOn);
      if (SWITCHES.has(addOn.name)) body.set(`${addOn.name}_enabled`, isOn);
      else {
        const name = addOn.name === "azure_keyvault_secrets_provider" ? "key_vault_secrets_provider" : addOn.name;
        for (const block of withoutSwitch(addOn, "enabled", place)) body.add({ ...block, name });
      }
    }
    if (profile.body.items.length === 0) body.replace(profile);
  }
}

/** Turning it on would replace the cluster. */
function keepAccessControlOff(place: Place): void {
  if (!place.lacks(place.name) || !place.lacks("role_based_access_control")) return;
  place.body.set(place.name, expression("false"));
  place.note(undefined, {
    message: `${place.name} = false is now written out, because ${place.release} turns it on by default. Whoever can sign in to the cluster may do anything.`,
    remedy: "Turning it on replaces the cluster.",
  });
}

function liftActiveDirectory(place: Place): void {
  for (const outer of place.body.blocks(place.name)) {
    for (const block of outer.body.blocks("azure_active_directory")) {
      if (outer.repeat && block.repeat) {
        place.review(block, {
          message: `In ${place.release} this block is azure_active_directory_role_based_access_control, at the top of the cluster.`,
          remedy: "Move it there, with one for_each that does the work of both.",
        });
        continue;
      }
      outer.body.replace(block);
      place.body.add({
        ...block,
        name: "azure_active_directory_role_based_access_control",
        repeat: block.repeat ?? outer.repeat,
      });
    }
  }
}
