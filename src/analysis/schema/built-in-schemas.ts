/** The blocks that Terraform itself defines, in the same form as a provider's schema. */
import type { Field } from "./field.ts";

export const STRING: Field = { type: "string" };
export const NUMBER: Field = { type: "number" };
export const BOOL: Field = { type: "bool" };
export const ANY: Field = { type: "any" };
const STRING_LIST: Field = { type: "list", element: STRING };
export const STRING_MAP: Field = { type: "map", element: STRING };
const ANY_MAP: Field = { type: "map", element: ANY };

/** An argument that holds keywords or addresses, and no value. */
export const STATIC: Field = { type: "any" };

function block(fields: Readonly<Record<string, Field>>): Field {
  return { type: "object", isBlock: true, fields: new Map(Object.entries(fields)) };
}

/** A block whose schema is not known. */
export const OPEN_BLOCK: Field = { type: "object", isBlock: true };
/** The `inline` of a provisioner: the one list that 0.11 let a single string stand for. */
export const INLINE_COMMANDS: Field = { ...STRING_LIST };

export const CONNECTION: Field = block({
  port: NUMBER,
  bastion_port: NUMBER,
  agent: BOOL,
  https: BOOL,
  insecure: BOOL,
  use_ntlm: BOOL,
});

const PROVISIONER = block({
  connection: CONNECTION,
  when: STATIC,
  on_failure: STATIC,
  command: STRING,
  working_dir: STRING,
  interpreter: STRING_LIST,
  environment: STRING_MAP,
  inline: INLINE_COMMANDS,
  script: STRING,
  scripts: STRING_LIST,
  source: STRING,
  content: STRING,
  destination: STRING,
});

const LIFECYCLE = block({ create_before_destroy: BOOL, prevent_destroy: BOOL, ignore_changes: STATIC });

export const RESOURCE_META: Field = block({
  count: NUMBER,
  depends_on: STATIC,
  provider: STATIC,
  lifecycle: LIFECYCLE,
  connection: CONNECTION,
  provisioner: PROVISIONER,
});

export const PROVIDER_META: Field = block({ alias: STRING, version: STRING });

export const REMOTE_STATE: Field = block({
  backend: STRING,
  config: ANY_MAP,
  defaults: ANY_MAP,
  workspace: STRING,
  environment: STRING,
});

/** In all of these, whatever is not listed is an argument. */
export const CORE_BLOCKS: ReadonlyMap<string, Field> = new Map(
  Object.entries({
    variable: block({ type: STATIC, description: STRING, validation: OPEN_BLOCK }),
    output: block({ description: STRING, sensitive: BOOL, depends_on: STATIC }),
    module: block({ source: STRING, version: STRING, providers: STATIC }),
    locals: block({}),
    terraform: block({
      required_version: STRING,
      required_providers: block({}),
      backend: block({ workspaces: block({}) }),
      cloud: block({ workspaces: block({}) }),
      provider_meta: OPEN_BLOCK,
    }),
  }),
);
