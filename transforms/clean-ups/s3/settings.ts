/** The resource that takes over each of a bucket's inline settings, and its content. */

import { type Block, Body, bodyOf, type Item } from "../../providers/draft/body.ts";
import { expression, isNeverEmpty } from "../../providers/draft/expression.ts";
import { entriesOf, literal, mayBe, type Value } from "../../providers/draft/value.ts";

export interface Setting {
  /** Without `aws_s3_bucket_`. */
  readonly type: string;
  /** It may have several blocks, which all go into the one resource. */
  readonly isRepeated?: boolean;
  /** The resource's content, or a reason that ends the sentence "… stays inline, because …". */
  readonly convert: (item: Item) => readonly Item[] | string;
  /** The bucket's attributes that depend on it, apart from its own name. */
  readonly attributes?: readonly string[];
}

const argument =
  (name: string): Setting["convert"] =>
  (item) => [{ ...item, name }];

const block =
  (convert: (body: Body, item: Block) => readonly Item[] | string): Setting["convert"] =>
  (item) =>
    item.body ? convert(item.body, item) : "it is not written as a block";

/** The same block, static or dynamic, under another name and with other content. */
function recast(item: Block, name: string, body: Body): Block {
  return { ...item, name, body };
}

function mayBeNull(value: Value): boolean {
  return mayBe(value, null) || /\bnull\b/.test(value.node?.file.slice(value.node) ?? "");
}

/** A switch that is null was off, but a conditional refuses it. */
function status(value: Value = literal(false), otherwise = '"Disabled"'): Value {
  const test = value.constant === null ? "false" : mayBeNull(value) ? "coalesce(value, false)" : "value";
  return expression(`${test} ? "Enabled" : ${otherwise}`, { value });
}

function holding(name: string, value: Value | undefined): Body | undefined {
  return value && value.constant !== "" ? bodyOf({ [name]: value }) : undefined;
}

export const SETTINGS: Readonly<Record<string, Setting>> = {
  acl: { type: "acl", convert: argument("acl") },
  grant: { type: "acl", isRepeated: true, convert: () => "its resource also needs the bucket's owner" },
  policy: { type: "policy", convert: argument("policy") },
  acceleration_status: { type: "accelerate_configuration", convert: argument("status") },
  request_payer: { type: "request_payment_configuration", convert: argument("payer") },
  versioning: {
    type: "versioning",
    convert: block((body) => {
      const content = {
        status: status(body.value("enabled"), '"Suspended"'),
        mfa_delete: status(body.value("mfa_delete"), "null"),
      };
      return bodyOf({ versioning_configuration: bodyOf(content) }).items;
    }),
  },
  logging: {
    type: "logging",
    convert: block((body) => {
      const given = body.argument("target_prefix");
      const value = given?.value ?? literal("");
      const prefix = mayBeNull(value)
        ? expression('value == null ? "" : value', { value: { ...value, sources: undefined } })
        : value;
      return [...body.named("target_bucket"), { ...given, name: "target_prefix", value: prefix }];
    }),
  },
  server_side_encryption_configuration: {
    type: "server_side_encryption_configuration",
    convert: block(({ items }) => items),
  },
  cors_rule: { type: "cors_configuration", isRepeated: true, convert: (item) => [item] },
  website: {
    type: "website_configuration",
    convert: block(website),
    attributes: ["website_endpoint", "website_domain"],
  },
  lifecycle_rule: { type: "lifecycle_configuration", isRepeated: true, convert: block(lifecycleRule) },
  replication_configuration: { type: "replication_configuration", convert: block(replication) },
  object_lock_configuration: {
    type: "object_lock_configuration",
    convert: block((body) => (body.has("rule") ? body.named("rule") : "it has no rule")),
  },
};

function website(body: Body): readonly Item[] | string {
  const target = body.value("redirect_all_requests_to");
  if (target && typeof target.constant !== "string") return "its redirect is computed, and has to be taken apart";
  const [, protocol, host] = /^(?:(https?):\/\/)?(.+)$/.exec(String(target?.constant ?? "")) ?? [];
  const documents = ["index_document", "error_document"].map((name) => body.value(name));
  const optional = (name: string, key: string, value: Value | undefined): Item[] => {
    const inner = holding(key, value);
    if (!inner || value?.constant === null) return [];
    const forEach = expression("compact([value])", { value });
    return isNeverEmpty(value as Value)
      ? [{ name, body: inner }]
      : [{ name, body: bodyOf({ [key]: expression(`${name}.value`) }), repeat: { forEach, iterator: name } }];
  };
  return [
    ...body.named("routing_rules"),
    ...optional("index_document", "suffix", documents[0]),
    ...optional("error_document", "key", documents[1]),
    ...bodyOf({
      redirect_all_requests_to: host
        ? bodyOf({ host_name: literal(host), protocol: literal(protocol ?? null) })
        : undefined,
    }).items,
  ];
}

/** A prefix alone, or with tags. */
function filterOf(body: Body): Body {
  const [prefix, tags] = [body.value("prefix"), body.value("tags")];
  if (!tags) return bodyOf({ prefix: prefix?.constant === "" ? undefined : prefix });
  const both = { name: "and", body: bodyOf({ prefix, tags }) };
  if (entriesOf(tags)?.size) return new Body([both]);
  const hasTags = expression("try(length(tags), 0) > 0", { tags });
  const alone = bodyOf({ prefix: prefix && expression("hasTags ? null : prefix", { hasTags, prefix }) });
  return new Body([
    ...alone.items,
    { ...both, repeat: { forEach: expression("hasTags ? [1] : []", { hasTags }), iterator: "and" } },
  ]);
}

function lifecycleRule(rule: Body, item: Block): readonly Item[] | string {
  if (mayBeNull(rule.value("id") ?? literal(null)))
    return "a rule may have no id, and the one that AWS made up is only in the state";
  const actions = rule.items.flatMap((action) => {
    if (!action.body) return [];
    const items = action.body.items.map((each): Item => {
      if (each.name === "days" && action.name.startsWith("noncurrent_")) return { ...each, name: "noncurrent_days" };
      if (each.name !== "date" || each.body) return each;
      const date = isNeverEmpty(each.value) ? '"${value}T00:00:00Z"' : 'try("${coalesce(value)}T00:00:00Z", null)';
      return { ...each, value: expression(date, { value: each.value }) };
    });
    return [recast(action, action.name, new Body(items))];
  });
  const days = rule.value("abort_incomplete_multipart_upload_days");
  const name = "abort_incomplete_multipart_upload";
  const isFixed = days?.constant !== undefined;
  const abort: Item[] =
    !days || (isFixed && !Number(days.constant))
      ? []
      : [
          {
            name,
            body: bodyOf({ days_after_initiation: days }),
            repeat: isFixed
              ? undefined
              : { forEach: expression("coalesce(days, 0) > 0 ? [1] : []", { days }), iterator: name },
          },
        ];
  const head = bodyOf({ id: rule.value("id"), status: status(rule.value("enabled")), filter: filterOf(rule) });
  return [recast(item, "rule", new Body([...head.items, ...actions, ...abort]))];
}

function replication(body: Body): readonly Item[] | string {
  const rules = body.blocks("rules").map((item) => {
    const { body: rule } = item;
    const converted = rule.items.flatMap((each): Item[] => {
      if (each.name === "delete_marker_replication_status") return [];
      if (!each.body) return [each];
      const convert = { destination, source_selection_criteria: selection, filter: filterOf }[each.name];
      return [recast(each, each.name, convert ? convert(each.body) : each.body)];
    });
    const marker = rule.value("delete_marker_replication_status");
    const deletes = bodyOf({
      status: marker ? expression('coalesce(marker, "Disabled")', { marker }) : literal("Disabled"),
    });
    // S3 wants this wherever a rule has a filter.
    const added = rule.blocks("filter").map(({ repeat }) => ({
      name: "delete_marker_replication",
      body: marker?.constant ? bodyOf({ status: marker }) : deletes,
      repeat,
    }));
    return recast(item, "rule", new Body([...converted, ...added]));
  });
  return [...body.named("role"), ...rules];
}

function destination(body: Body): Body {
  return new Body(
    body.items.map((item): Item => {
      if (item.name === "account_id") return { ...item, name: "account" };
      if (item.name === "replica_kms_key_id" && !item.body) {
        const forEach = expression("compact([value])", { value: item.value });
        const name = "encryption_configuration";
        return {
          name,
          body: new Body([item]),
          repeat: isNeverEmpty(item.value) ? undefined : { forEach, iterator: name },
        };
      }
      if (!item.body || !/^(?:metrics|replication_time)$/.test(item.name)) return item;
      const minutes = bodyOf({ minutes: item.body.value("minutes") ?? literal(15) });
      const content = { status: item.body.value("status") ?? literal("Enabled") };
      return recast(
        item,
        item.name,
        bodyOf({ ...content, [item.name === "metrics" ? "event_threshold" : "time"]: minutes }),
      );
    }),
  );
}

function selection(body: Body): Body {
  return new Body(
    body.items.map((item) =>
      item.body ? recast(item, item.name, bodyOf({ status: status(item.body.value("enabled")) })) : item,
    ),
  );
}
