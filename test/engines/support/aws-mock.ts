/** An empty AWS account on moto, in a network namespace that holds nothing else. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { CLOUD_MIRROR, CLOUD_PLUGINS, installMoto } from "../../../scripts/toolchain/cloud.ts";
import { ENGINE_ENVIRONMENT } from "../../../scripts/toolchain/offline.ts";
import { Engine, type Place, runIn } from "./engine.ts";

export const MOCK_URL = "http://localhost:5000";

export interface AwsMock extends Place {
  readonly terraform011: Engine;
  readonly opentofu: Engine;
  /** One call of the AWS API, in boto3's names: `call("s3", "create_bucket", { Bucket: "b" })`. A body comes as text. */
  call(service: string, operation: string, parameters?: object): Promise<Record<string, unknown>>;
}

const ENVIRONMENT = {
  ...ENGINE_ENVIRONMENT,
  AWS_ACCESS_KEY_ID: "mock",
  AWS_SECRET_ACCESS_KEY: "mock",
  AWS_ENDPOINT_URL: MOCK_URL,
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
};

const CALL = `import boto3, json, sys
answer = getattr(boto3.client(sys.argv[1]), sys.argv[2])(**json.loads(sys.argv[3]))
print(json.dumps(answer, default=lambda value: value.read().decode() if hasattr(value, "read") else str(value)))`;

/** Newer providers put the account's number in front of one endpoint's host name. */
const WITH_HOSTS = 'mount --bind "$0" /etc/hosts && exec "$@"';

export async function withAwsMock<Result>(work: (mock: AwsMock) => Promise<Result>): Promise<Result> {
  const python = installMoto();
  const [hosts, script] = ["aws-mock.hosts", "aws-mock.py"].map((name) => join(import.meta.dirname, name));
  const server = spawn(
    "unshare",
    ["--map-root-user", "--net", "--mount", "sh", "-c", WITH_HOSTS, hosts, python, script],
    {
      env: ENVIRONMENT,
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const closed = once(server, "close");
  await Promise.race([once(server.stdout, "data"), closed]);
  if (server.exitCode !== null) throw new Error("The AWS mock did not start. It needs user and network namespaces.");

  const enter = [`--target=${server.pid}`, "--user", "--preserve-credentials", "--net", "--mount"];
  const place: Place = {
    command: (file, args, folder) => ["nsenter", [...enter, `--wdns=${folder}`, file, ...args]],
    environment: ENVIRONMENT,
  };
  try {
    return await work({
      ...place,
      terraform011: new Engine("Terraform 0.11", "terraform-0.11", CLOUD_PLUGINS, place),
      opentofu: new Engine("OpenTofu", "tofu", CLOUD_MIRROR, place),
      async call(service, operation, parameters = {}) {
        const { status, stdout, stderr } = await runIn(place, "/", [
          python,
          "-c",
          CALL,
          service,
          operation,
          JSON.stringify(parameters),
        ]);
        if (status !== 0) throw new Error(stderr);
        return JSON.parse(stdout);
      },
    });
  } finally {
    server.stdin.end();
    await closed;
  }
}

/** A 0.11 provider block that sends these services to the mock. */
export function mockProvider(...services: string[]): string {
  const endpoints = [...new Set(["iam", "sts", ...services])].map((name) => `    ${name} = "${MOCK_URL}"\n`);
  return `provider "aws" {
  version                 = "~> 2.70"
  region                  = "us-east-1"
  max_retries             = 1
  s3_force_path_style     = true
  skip_get_ec2_platforms  = true
  skip_metadata_api_check = true

  endpoints {
${endpoints.join("")}  }
}
`;
}

/** The 0.11 settings of a state in the bucket `states`, for a `backend "s3"` or a remote state's `config`. */
export function mockStateSettings(key: string): string {
  return `    bucket                      = "states"
    key                         = "${key}"
    region                      = "us-east-1"
    endpoint                    = "${MOCK_URL}"
    dynamodb_endpoint           = "${MOCK_URL}"
    dynamodb_table              = "locks"
    force_path_style            = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_requesting_account_id  = true
    skip_get_ec2_platforms      = true`;
}

/** Makes the bucket and the lock table that `mockStateSettings` names. */
export async function createStateStore(mock: AwsMock): Promise<void> {
  await mock.call("s3", "create_bucket", { Bucket: "states" });
  await mock.call("dynamodb", "create_table", {
    TableName: "locks",
    KeySchema: [{ AttributeName: "LockID", KeyType: "HASH" }],
    AttributeDefinitions: [{ AttributeName: "LockID", AttributeType: "S" }],
    BillingMode: "PAY_PER_REQUEST",
  });
}
