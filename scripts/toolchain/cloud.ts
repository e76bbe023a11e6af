/** The AWS mock, and the releases of the aws provider that the tests run against it. */

import { join } from "node:path";
import { addToMirror, CACHE, installPackage, installProvider, link } from "./conda.ts";
import { PROVIDERS } from "./toolchain.ts";

/** The last release that 0.11 loads, and the newest. */
export const OLD_AWS = "2.70.0";
export const NEW_AWS = "6.46.0";

/** Like `PLUGINS` and `MIRROR`, with aws added. In the mirror, the code's pin chooses between its releases. */
export const CLOUD_PLUGINS: string = join(CACHE, "cloud-plugins");
export const CLOUD_MIRROR: string = join(CACHE, "cloud-mirror");

/** Returns a Python that has moto. */
export function installMoto(): string {
  const prefix = installPackage("moto", "5.1.22", { withDependencies: true, extras: ["flask", "flask-cors"] });
  return join(prefix, "bin", "python");
}

export function installCloud(): void {
  installMoto();
  for (const [name, version] of Object.entries({ ...PROVIDERS, aws: OLD_AWS })) {
    const program = installProvider(name, version);
    link(program, join(CLOUD_PLUGINS, `terraform-provider-${name}_v${version}_x4`));
    addToMirror(CLOUD_MIRROR, name, version, program);
  }
  addToMirror(CLOUD_MIRROR, "aws", NEW_AWS, installProvider("aws", NEW_AWS));
}
