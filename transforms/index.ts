import type { Transform } from "../src/transform.ts";
import interpolation from "./interpolation.ts";
import requiredProviders from "./required-providers.ts";
import requiredVersion from "./required-version.ts";

/** The one order. Where two transforms wrap the same node, the later one's wrap goes outside. */
export const transforms: readonly Transform[] = [
  // Syntax

  // Structure

  // Values

  // Meta-arguments and names

  // Idioms
  interpolation,

  // Later targets

  // Clean-ups

  // Requirements come last: they are written only into a module that is complete.
  requiredVersion,
  requiredProviders,
];
