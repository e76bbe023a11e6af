import {
  addEntry,
  blocksNamed,
  type Context,
  type Declaration,
  defineTransform,
  entryNamed,
  headerOf,
  type ObjectNode,
} from "../../src/edit/index.ts";

/** The address that each provider gave 0.11 to connect to. */
const HOSTS: readonly (readonly [RegExp, string])[] = [
  [/^aws_(?:instance|spot_instance_request)$/, "coalesce(self.public_ip, self.private_ip)"],
  [/^azure_instance$/, "coalesce(self.vip_address, self.ip_address)"],
  [/^brightbox_server$/, "coalesce(self.public_hostname, self.ipv6_hostname, self.fqdn)"],
  [/^cloudstack_instance$/, "self.ip_address"],
  [/^(?:digitalocean_droplet|hcloud_server)$/, "self.ipv4_address"],
  [
    /^google_compute_instance$/,
    "try(self.network_interface[0].access_config[0].nat_ip, self.network_interface[0].network_ip)",
  ],
  [/^linode_instance$/, "self.ip_address"],
  [/^oneandone_(?:baremetal_)?server$/, "self.ips[0].ip"],
  [
    /^(?:openstack|flexibleengine|huaweicloud|opentelekomcloud|telefonicaopencloud)_compute_(?:instance|bms_server)_v2$/,
    "coalesce(self.access_ip_v4, self.access_ip_v6)",
  ],
  [/^packet_device$/, "self.access_public_ipv4"],
  [/^scaleway_server$/, "self.public_ip"],
  [/^triton_machine$/, "self.primaryip"],
  [/^vsphere_virtual_machine$/, "self.default_ip_address"],
  [
    /^yandex_compute_instance$/,
    "coalesce(self.network_interface[0].nat_ip_address, self.network_interface[0].ip_address)",
  ],
];

/** The provisioners that run on the remote machine. */
const REMOTE = /^(?:file|remote-exec|chef|habitat|puppet|salt-masterless)$/;

export default defineTransform({
  id: "connection-host",
  kind: "required",
  summary: "Add the host that a provisioner's connection used to get from its resource.",
  why: "Providers no longer supply it, and later engines reject a connection without one.",
  example: {
    before:
      'resource "digitalocean_droplet" "web" {\n  provisioner "remote-exec" {\n    script = "setup.sh"\n\n    connection {\n      user = "core"\n    }\n  }\n}\n',
    after:
      'resource "digitalocean_droplet" "web" {\n  provisioner "remote-exec" {\n    script = "setup.sh"\n\n    connection {\n      host = self.ipv4_address\n      user = "core"\n    }\n  }\n}\n',
  },

  visit: {
    resource(resource, context) {
      const provisioners = blocksNamed(resource.body, "provisioner", 1);
      if (provisioners.length === 0) return;
      const shared = context.module
        .definitions(resource.address)
        .flatMap(({ body }) => connectionOf(body) ?? [])
        .at(-1);
      if (entryNamed(shared, "host")) return;

      // A provisioner's own connection is laid over the resource's.
      const lacking = provisioners.filter(({ body, labels }) => {
        const own = connectionOf(body);
        return !entryNamed(own, "host") && (own || shared || REMOTE.test(labels[0]?.text ?? ""));
      });
      if (lacking.length === 0) return;
      const host = HOSTS.find(([types]) => types.test(resource.type))?.[1];
      if (!host) return askForHost(resource, context);

      const argument = resource.file.isJson ? `"host": "\${${host}}"` : `host = ${host}`;
      const block = resource.file.isJson ? `"connection": { ${argument} }` : `connection {\n${argument}\n}\n`;
      const edits = shared
        ? addEntry(shared, argument)
        : lacking.flatMap(({ body }) => {
            const own = connectionOf(body);
            return own ? addEntry(own, argument) : addEntry(body, block);
          });
      context.change(headerOf(resource), edits);
    },
  },
});

function connectionOf(body: ObjectNode | undefined): ObjectNode | undefined {
  return blocksNamed(body, "connection")[0]?.body;
}

function askForHost(resource: Declaration, { review }: Context): void {
  review(headerOf(resource), {
    message: `A provisioner of ${resource.address} has no host to connect to. Later engines require one, and it is not known what ${resource.type} supplied under 0.11.`,
    remedy: "Set host in its connection block, usually to an address of self.",
  });
}
