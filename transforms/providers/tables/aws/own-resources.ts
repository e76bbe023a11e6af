/** Settings that have become resources of their own. */

import type { Declaration } from "../../../../src/edit/index.ts";
import {
  Body,
  bodyOf,
  expression,
  type Item,
  mayBeUnset,
  type Place,
  type Reading,
  truthOf,
  type Value,
  valueFrom,
  whenSet,
} from "../../operations/index.ts";

/** The body of a resource that points at this one, and takes over its items. */
function pointingBack(place: Place, name: string, attribute: string, items: readonly Item[]): Body {
  return new Body([{ name, value: expression(`self.${attribute}`, { self: place.self }) }, ...items]);
}

/** Absent where nothing in sight leaves the argument empty. */
function unlessEmpty(value: Value): Value | undefined {
  return mayBeUnset(value) ? whenSet(value) : undefined;
}

export function capacityProviders(place: Place): void {
  const items = ["capacity_providers", "default_capacity_provider_strategy"].flatMap((name) => place.body.take(name));
  if (items.length === 0) return;
  const body = pointingBack(place, "cluster_name", "name", items);
  place.adopt({ type: "aws_ecs_cluster_capacity_providers", body, id: "self.name", isCreateHarmless: true });
}

export function corePolicy(place: Place): void {
  const [item] = place.body.take("policy_document");
  if (!item || item.body || truthOf(whenSet(item.value)) === false) return;
  const body = pointingBack(place, "core_network_id", "id", [item]);
  const type = "aws_networkmanager_core_network_policy_attachment";
  place.adopt({ type, body, id: "self.id", when: unlessEmpty(item.value), isCreateHarmless: true });
}

/** Creating one would rotate the secret at once, so it is always imported. */
export function secretRotation(place: Place): void {
  const rotator = place.body.value("rotation_lambda_arn");
  // The resource must have rules, and the code does not show the ones in force.
  if (rotator && truthOf(whenSet(rotator)) !== false && !place.body.has("rotation_rules")) return;
  const items = ["rotation_lambda_arn", "rotation_rules"].flatMap((name) => place.body.take(name));
  if (!rotator || truthOf(whenSet(rotator)) === false) return;
  const body = pointingBack(place, "secret_id", "id", items);
  place.adopt({ type: "aws_secretsmanager_secret_rotation", body, id: "self.id", when: unlessEmpty(rotator) });
}

export function clusterLogging(place: Place): void {
  const [block] = place.body.take("logging");
  if (!block?.body) return;
  const when = expression(block.repeat ? "coalesce(isOn, false)" : "isOn", { isOn: valueFrom(block, "it_enable") });
  if (truthOf(when) === false) return;
  const names = ["bucket_name", "s3_key_prefix", "log_destination_type", "log_exports"];
  const { items } = bodyOf(Object.fromEntries(names.map((name) => [name, valueFrom(block, `it_${name}`)])));
  const body = pointingBack(place, "cluster_identifier", "id", items);
  place.adopt({ type: "aws_redshift_logging", body, id: "self.id", when, isCreateHarmless: true });
}

export function snapshotCopy(place: Place): void {
  const [block] = place.body.take("snapshot_copy");
  if (!block?.body) return;
  const { items } = bodyOf({
    destination_region: valueFrom(block, "it_destination_region"),
    retention_period: valueFrom(block, "it_retention_period"),
    snapshot_copy_grant_name: valueFrom(block, "it_grant_name"),
  });
  const when = block.repeat && expression("length(all) > 0", { all: block.repeat.forEach });
  const body = pointingBack(place, "cluster_identifier", "id", items);
  place.adopt({ type: "aws_redshift_snapshot_copy", body, id: "self.id", when });
}

/** A deployment used to make its stage by itself. */
export function deploymentStage(place: Place): void {
  const { body, self } = place;
  const stage = body.value("stage_name");
  const [description, canary] = [body.value("stage_description"), body.blocks("canary_settings")];
  for (const name of ["stage_name", "stage_description", "canary_settings"]) body.take(name);
  if (!stage || truthOf(whenSet(stage)) === false) return;
  const own = ownStage(place, stage);
  const isSingle = (each: Declaration): boolean =>
    !["count", "for_each"].some((key) => place.module.argument(each, key));
  if (own && isSingle(own) && isSingle(place.declaration) && !readsDeployment(own, "stage_name", place))
    place.handOver(own);
  if (own) return;
  const deployment = expression("self.id", { self });
  for (const block of canary) block.body.set("deployment_id", deployment);
  const settings = bodyOf({
    rest_api_id: body.value("rest_api_id"),
    deployment_id: deployment,
    stage_name: stage,
    description,
    variables: body.value("variables"),
  });
  place.adopt({
    type: "aws_api_gateway_stage",
    body: new Body([...settings.items, ...canary]),
    id: '"${self.rest_api_id}/${STAGE_NAME}"',
    idNames: { STAGE_NAME: stage },
    when: unlessEmpty(stage),
  });
}

/** The resource that the module already has for the stage of that name, on this deployment. */
function ownStage(place: Place, { node }: Value): Declaration | undefined {
  return place.module
    .ofKind("resource")
    .filter((each) => each.type === "aws_api_gateway_stage" && readsDeployment(each, "deployment_id", place))
    .find(
      (each) =>
        textOf(each, "stage_name", place) === node?.file.slice(node) || readsDeployment(each, "stage_name", place),
    );
}

function readsDeployment(stage: Declaration, name: string, place: Place): boolean {
  return new RegExp(`${RegExp.escape(place.declaration.address)}[.[]`).test(textOf(stage, name, place));
}

function textOf(declaration: Declaration, name: string, { module }: Place): string {
  const value = module.argument(declaration, name)?.value;
  return value?.file.slice(value) ?? "";
}

/** A deployment with no stage gave its API's address and a slash, to which code appends a stage. */
export function withoutStage({ top, name, dataSource }: Reading): string | undefined {
  if (top.original.some((item) => item.name === "stage_name" && !item.body && item.value.constant !== ""))
    return undefined;
  const [cloud, region] = [dataSource("aws_partition"), dataSource("aws_region")];
  if (name === "invoke_url")
    return `"https://\${self.rest_api_id}.execute-api.\${${region}.region}.\${${cloud}.dns_suffix}/"`;
  const account = `${dataSource("aws_caller_identity")}.account_id`;
  return `"arn:\${${cloud}.partition}:execute-api:\${${region}.region}:\${${account}}:\${self.rest_api_id}/"`;
}

/** Only an endpoint that is surely for S3, with nothing that its successor lacks. */
export function s3Endpoint(place: Place): void {
  const { body } = place;
  const [block] = body.blocks("s3_settings");
  if (!block || block.repeat || body.value("engine_name")?.constant !== "s3" || body.has("extra_connection_attributes"))
    return;
  body.take("engine_name");
  body.replace(block, ...block.body.items);
  place.retype("aws_dms_s3_endpoint", { id: "self.endpoint_id" });
}
