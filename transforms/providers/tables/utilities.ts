/** The providers that need no cloud. Most of their majors only dropped an old engine. */

import type { Module, Start } from "../../../src/edit/index.ts";
import {
  bodyOf,
  changedBehaviour,
  custom,
  drop,
  expression,
  literal,
  type Place,
  rename,
} from "../operations/index.ts";
import type { Ceiling, Table } from "../rule.ts";

const CERTIFICATE = /^tls_(?:cert_request|(?:locally|self)_signed_cert)$/;

const REPLACED = "tls 4 replaces a certificate or request that an earlier major made, and so all that it has signed.";
const ROUTE =
  "To move and keep it: remove key_algorithm and ca_key_algorithm, add ignore_changes = [subject] wherever there is a " +
  "subject, apply once with tls 4.0.4 exactly, and then take any later 4.";

function table(name: string, majors: Table["majors"] = {}): Table {
  return { guide: () => `https://github.com/hashicorp/terraform-provider-${name}/blob/main/CHANGELOG.md`, majors };
}

export const UTILITIES: Readonly<Record<string, Table>> = {
  archive: table("archive"),
  cloudinit: table("cloudinit"),
  external: table("external"),
  http: table("http", {
    3: () => [custom("data.http", { shows: "nothing", isOptional: true, write: insistOnSuccess })],
  }),
  local: table("local"),
  null: table("null"),
  random: table("random", { 3: () => [rename("random_id.b64", "b64_url")] }),
  tls: {
    ...table("tls", {
      4: () => [
        changedBehaviour("tls_{cert_request,locally_signed_cert,self_signed_cert}", REPLACED, ROUTE),
        drop("tls_{cert_request,self_signed_cert}.key_algorithm"),
        drop("tls_locally_signed_cert.ca_key_algorithm"),
      ],
    }),
    ceiling: keepCertificates,
  },
};

/** Major 4 refuses the algorithm arguments, so code that has one is on an earlier major whatever its pins admit. */
function keepCertificates(module: Module, start: Start): Ceiling | undefined {
  const declaration = module
    .ofKind("resource")
    .filter(({ type }) => CERTIFICATE.test(type))
    .find(
      (each) => start.high < 4 || module.argument(each, "key_algorithm") || module.argument(each, "ca_key_algorithm"),
    );
  const advice = { message: `${REPLACED} So tls stays at 3, which plans no change.`, remedy: ROUTE };
  return declaration && { major: 3, declaration, advice };
}

/** From http 3 on any status will do, so an error page would end up in whatever reads the body. */
function insistOnSuccess(place: Place): void {
  const body = bodyOf({
    condition: expression("self.status_code == 200"),
    error_message: literal("The request did not succeed."),
  });
  if (!place.lacks("lifecycle")) return;
  for (const lifecycle of place.body.open(["lifecycle"])) lifecycle.add({ name: "postcondition", body });
  place.needsVersion("1.2");
}
