/** Plans with a provider that has no cloud to talk to. Made-up accounts get it started, and nothing is refreshed. */

import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type Files, runWith } from "../schemas/release.ts";

export type Json = null | string | number | boolean | Json[] | { [name: string]: Json };

export interface ResourceChange {
  readonly address: string;
  readonly type: string;
  readonly name: string;
  readonly index?: number | string;
  readonly provider_name: string;
  readonly change: {
    readonly actions: string[];
    readonly after: Json;
    readonly after_unknown: Json;
  };
}

export interface Plan {
  readonly errored: boolean;
  readonly resource_changes?: readonly ResourceChange[];
  readonly planned_values: { root_module: { resources?: readonly { address: string; schema_version: number }[] } };
}

export const ACCOUNT = "11111111-1111-1111-1111-111111111111";

const CLAIMS = Buffer.from(JSON.stringify({ oid: ACCOUNT, tid: ACCOUNT, appid: ACCOUNT })).toString("base64url");
/** One answer serves every question that azurerm asks the Azure CLI. */
const AZURE_ANSWER = JSON.stringify({
  "azure-cli": "2.70.0",
  ...Object.fromEntries(["id", "objectId", "subscription", "tenant", "tenantId"].map((name) => [name, ACCOUNT])),
  environmentName: "AzureCloud",
  isDefault: true,
  user: { name: "nobody", type: "user" },
  tokenType: "Bearer",
  accessToken: `e30.${CLAIMS}.x`,
  expiresOn: "2099-01-01 00:00:00.000000",
});

/** A failed plan throws, unless `mayFail` asks for the part of it that could be made. */
export function planWith(provider: string, release: string, files: Files, mayFail = false): Plan {
  using home = mkdtempDisposableSync(join(tmpdir(), "tflift-"));
  const script = `#!/bin/sh\ncase "$*" in "account list"*) echo '[${AZURE_ANSWER}]' ;; *) echo '${AZURE_ANSWER}' ;; esac\n`;
  writeFileSync(join(home.path, "az"), script, { mode: 0o755 });
  mkdirSync(join(home.path, ".azure"));
  writeFileSync(join(home.path, ".azure", "azureProfile.json"), `{ "subscriptions": [${AZURE_ANSWER}] }`);
  const token = { ...JSON.parse(AZURE_ANSWER), _authority: `/${ACCOUNT}`, _clientId: ACCOUNT, resource: "management" };
  writeFileSync(join(home.path, ".azure", "accessTokens.json"), JSON.stringify([token]));
  const environment = {
    HOME: home.path,
    PATH: home.path + delimiter + process.env.PATH,
    ARM_SUBSCRIPTION_ID: ACCOUNT,
    ARM_TENANT_ID: ACCOUNT,
    ARM_SKIP_CREDENTIALS_VALIDATION: "true",
    ARM_SKIP_PROVIDER_REGISTRATION: "true",
    ARM_PROVIDER_ENHANCED_VALIDATION: "false",
    // A key that cannot sign stops each request before it is sent, and so before minutes of retries.
    GOOGLE_CREDENTIALS: JSON.stringify({
      type: "service_account",
      client_email: "nobody@example.com",
      private_key: "none",
    }),
  };
  const commands = [
    ["plan", "-refresh=false", "-no-color", "-concise", "-out=plan"],
    ["show", "-json", "plan"],
  ];
  const [planned, shown] = runWith(provider, release, files, commands, environment);
  if (!shown?.stdout.startsWith("{") || (planned?.status !== 0 && !mayFail))
    throw new Error(`${provider} ${release} made no plan:\n${planned?.stderr}`);
  return JSON.parse(shown.stdout);
}
