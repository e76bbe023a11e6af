/** From aws 2.70 to the newest on the mock: the same objects, settings and outputs. */
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrateInPlace } from "../support/scratch.ts";
import {
  inScratchFolder,
  mockProvider,
  parallelTest,
  readOutputs,
  statePath,
  withAwsMock,
  writeTree,
} from "./support/index.ts";

const test = suite("--providers latest on the AWS mock");

const CODE = {
  "provider.tf": `terraform {\n  required_version = ">= 1.6"\n}\n\n${mockProvider("apigateway", "cloudwatchlogs", "ec2", "route53")}`,
  "main.tf": `module "logs" {
  source = "./logs"
}

resource "aws_route53_zone" "public" {
  name = "shop.example"
}

resource "aws_eip" "edge" {
  for_each = toset(["blue", "green"])
  vpc      = true
}

data "aws_iam_policy_document" "base" {
  statement {
    sid       = "Write"
    actions   = ["logs:PutLogEvents"]
    resources = [module.logs.group.arn]
  }
}

data "aws_iam_policy_document" "app" {
  source_json = data.aws_iam_policy_document.base.json
}

resource "aws_iam_policy" "app" {
  name   = "app"
  policy = data.aws_iam_policy_document.app.json
}

resource "aws_api_gateway_rest_api" "shop" {
  name = "shop"
}

resource "aws_api_gateway_method" "get" {
  rest_api_id   = aws_api_gateway_rest_api.shop.id
  resource_id   = aws_api_gateway_rest_api.shop.root_resource_id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_api_gateway_integration" "get" {
  rest_api_id = aws_api_gateway_method.get.rest_api_id
  resource_id = aws_api_gateway_method.get.resource_id
  http_method = "GET"
  type        = "MOCK"
}

resource "aws_api_gateway_deployment" "live" {
  count       = 1
  rest_api_id = aws_api_gateway_integration.get.rest_api_id
  stage_name  = "live"
}

output "values" {
  value = {
    host   = "www.\${aws_route53_zone.public.name}"
    group  = module.logs.group.arn
    in_vpc = [for address in aws_eip.edge : address.vpc]
    api    = aws_api_gateway_deployment.live[*].execution_arn
  }
}
`,
  "logs/main.tf": `terraform {
  required_version = ">= 1.6"
}

resource "aws_cloudwatch_log_group" "app" {
  name = "app"
}

output "group" {
  value = aws_cloudwatch_log_group.app
}
`,
};

parallelTest(test, "nothing is replaced, no setting is lost, and the outputs stay", () =>
  withAwsMock(({ opentofu }) =>
    inScratchFolder(async (folder) => {
      writeTree(folder, CODE);
      await opentofu.init(folder);
      await opentofu.apply(folder);
      const outputs = readOutputs(statePath(folder));

      const { findings } = migrateInPlace(folder, { to: "opentofu", providers: "latest" });
      assert.equal(
        findings.filter(({ severity }) => severity !== "note"),
        [],
      );
      await opentofu.init(folder);
      await opentofu.run(folder, "plan", "-out=plan.bin");
      const plan = JSON.parse(await opentofu.run(folder, "show", "-json", "plan.bin"));

      const changes = plan.resource_changes.filter(({ mode }) => mode === "managed");
      const addressesOf = (isWanted) => changes.filter(({ change }) => isWanted(change)).map(({ address }) => address);
      const losesSetting = ({ before, after }) =>
        Object.entries(before).some(
          ([name, value]) => typeof value === "string" && value !== "" && after[name] !== value,
        );
      assert.equal(
        addressesOf(({ actions }) => actions.includes("create") || actions.includes("delete")),
        [],
      );
      assert.equal(addressesOf(losesSetting), []);
      assert.equal(
        addressesOf(({ importing }) => importing),
        ["aws_api_gateway_stage.live[0]"],
      );
      assert.equal(plan.output_changes.values.after, outputs.values);
    }),
  ),
);

test.run();
