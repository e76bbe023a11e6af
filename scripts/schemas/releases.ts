/** The releases behind the built-in index. The first is nearest to the 0.12 era; later ones only fill its gaps. */
export const RELEASES: Readonly<Record<string, readonly string[]>> = {
  archive: ["1.3.0"],
  aws: ["2.70.0"],
  azurerm: ["1.44.0"],
  cloudinit: ["2.3.2"],
  external: ["1.2.0"],
  google: ["2.18.1"],
  kubernetes: ["1.11.4"],
  local: ["1.4.0"],
  null: ["2.1.2"],
  random: ["2.3.0"],
  template: ["2.2.0"],
  tls: ["2.2.0"],
};
