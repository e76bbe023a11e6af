import type { Transform } from "../../src/edit/index.ts";
import assertions from "./assertions.ts";
import connectionHost from "./connection-host.ts";
import destroyProvisioners from "./destroy-provisioners.ts";
import ignoreChanges from "./ignore-changes/index.ts";
import metaReferences from "./meta-references.ts";
import moduleSource from "./module-source.ts";
import renameIdentifiers from "./rename-identifiers.ts";
import renameResources from "./rename-resources.ts";
import sensitiveOutputs from "./sensitive-outputs/index.ts";
import undeclaredNames from "./undeclared-names.ts";
import unevaluatedErrors from "./unevaluated-errors.ts";

/** Meta-arguments and names. */
export const meta: readonly Transform[] = [
  metaReferences,
  ignoreChanges,
  connectionHost,
  moduleSource,
  renameIdentifiers,
  renameResources,
  sensitiveOutputs,
  destroyProvisioners,
  assertions,
  unevaluatedErrors,
  undeclaredNames,
];
