import type { Transform } from "../../src/edit/index.ts";
import requiredProviders from "./required-providers/index.ts";
import requiredVersion from "./required-version.ts";

/** Which engines and providers a module needs. They are written only into a module that is completely migrated. */
export const requirements: readonly Transform[] = [requiredVersion, requiredProviders];
