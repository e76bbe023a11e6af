/** The releases behind the built-in index. The first is nearest to the 0.12 era; later ones only fill its gaps. */
export const RELEASES: Readonly<Record<string, readonly string[]>> = {
  archive: ["1.3.0", "2.8.0"],
  aws: ["2.70.0", "3.74.1", "6.46.0"],
  azuread: ["0.11.0", "3.8.0"],
  azurerm: ["1.44.0", "2.99.0", "4.74.0"],
  cloudflare: ["1.18.1", "2.8.0"],
  cloudinit: ["2.3.2", "2.4.0"],
  consul: ["2.23.0"],
  datadog: ["2.12.0"],
  digitalocean: ["1.12.0", "1.20.0"],
  dns: ["2.2.0", "3.5.0"],
  docker: ["2.5.0", "4.2.0"],
  external: ["1.2.0", "2.4.0"],
  github: ["4.31.0", "5.45.0"],
  gitlab: ["3.20.0", "16.4.1"],
  google: ["2.18.1", "3.90.0", "7.33.0"],
  helm: ["1.2.0", "3.1.2"],
  http: ["1.2.0", "3.6.0"],
  kubernetes: ["1.11.4", "3.1.0"],
  local: ["1.4.0", "2.9.0"],
  null: ["2.1.2"],
  openstack: ["1.31.0"],
  postgresql: ["1.26.0"],
  random: ["2.3.0", "3.9.0"],
  template: ["2.2.0"],
  tls: ["2.2.0", "4.3.0"],
  vault: ["3.0.1", "5.9.0"],
};

/** Each release that only 0.11 can load, and the one that lists what it had. */
export const STAND_INS: Readonly<Record<string, string>> = { "aws 1.60.0": "2.70.0", "google 1.20.0": "2.18.1" };
