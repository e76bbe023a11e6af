/** Facts about published providers, by their usual local name. */

const HASHICORP = `archive aws azuread azurerm azurestack cloudinit consul dns external google google-beta helm http
  kubernetes local nomad null random template tfe time tls vault vsphere`;

const SELF_NAMED = `aiven akamai auth0 brightbox buildkite cloudamqp cloudflare datadog digitalocean dnsimple equinix
  exoscale fastly grafana gridscale heroku huaweicloud keycloak launchdarkly linode newrelic nutanix okta opennebula
  opentelekomcloud opsgenie ovh pagerduty rundeck scaleway selectel skytap spotinst sumologic tailscale ucloud vultr`;

const OTHERS = `aliyun/alicloud aviatrixsystems/aviatrix baidubce/baiducloud carlpett/sops ciscodevnet/aci
  ciscodevnet/ciscoasa cloudfoundry-community/cloudfoundry cloudscale-ch/cloudscale cyrilgdn/postgresql
  cyrilgdn/rabbitmq dmacvicar/libvirt dnsmadeeasy/dme f5networks/bigip flexibleenginecloud/flexibleengine
  fortinetdev/fortios gavinbunney/kubectl gitlabhq/gitlab hetznercloud/hcloud ibm-cloud/ibm infobloxopen/infoblox
  integrations/github jfrog/artifactory jianyuan/sentry joyent/triton kreuzwerker/docker mongodb/mongodbatlas
  ns1-terraform/ns1 oracle/oci pan-net/powerdns poseidon/ct poseidon/matchbox rancher/rancher2
  splunk-terraform/signalfx statuscakedev/statuscake telmate/proxmox tencentcloudstack/tencentcloud
  terraform-provider-openstack/openstack vancluever/acme vmware/avi vmware/vcd vmware/vra7 vmware/wavefront
  wgebis/mailgun yandex-cloud/yandex`;

const NAMESPACES: ReadonlyMap<string, string> = new Map([
  ...HASHICORP.split(/\s+/).map((name) => [name, "hashicorp"] as const),
  ...SELF_NAMED.split(/\s+/).map((name) => [name, name] as const),
  ...OTHERS.split(/\s+/).map((source) => source.split("/").reverse() as [string, string]),
]);

/** The first release that 0.12 and later can load, and the last major that was made for 0.11. */
const HISTORY: Readonly<Record<string, readonly [firstLoadable: string, lastFor011: number]>> = {
  archive: ["1.2.0", 1],
  aws: ["2.7.0", 2],
  azuread: ["0.3.1", 0],
  azurerm: ["1.27.0", 1],
  cloudflare: ["1.15.0", 2],
  // It came after 0.11, and takes over template_cloudinit_config at this major.
  cloudinit: ["1.0.0", 2],
  consul: ["2.5.0", 2],
  datadog: ["1.9.0", 2],
  digitalocean: ["1.3.0", 1],
  dns: ["2.1.0", 2],
  external: ["1.1.0", 1],
  github: ["2.0.0", 2],
  google: ["2.5.0", 2],
  "google-beta": ["2.5.0", 2],
  helm: ["0.9.1", 1],
  http: ["1.1.0", 1],
  kubernetes: ["1.6.2", 1],
  local: ["1.2.0", 1],
  null: ["2.1.0", 2],
  openstack: ["1.19.0", 1],
  postgresql: ["1.0.0", 1],
  random: ["2.1.0", 2],
  template: ["2.1.0", 2],
  tfe: ["0.9.0", 0],
  tls: ["2.0.0", 2],
  vault: ["2.0.0", 2],
  vsphere: ["1.11.0", 1],
};

export function namespaceOf(provider: string): string | undefined {
  return NAMESPACES.get(provider);
}

export function firstLoadableRelease(provider: string): string | undefined {
  return HISTORY[provider]?.[0];
}

export function lastMajorFor011(provider: string): number | undefined {
  return HISTORY[provider]?.[1];
}
