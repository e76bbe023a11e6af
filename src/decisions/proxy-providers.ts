/** Empty provider blocks in a child module, which only stand for a configuration that its callers pass in. */

import { staticText } from "../analysis/names/providers.ts";
import { entryNamed, literalText } from "../syntax/tree.ts";
import { blocksNamed, type Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Analysis } from "./analysis.ts";

export interface ProxyBlock {
  readonly declaration: Declaration;
  /** `aws`, or `aws.replica`. */
  readonly address: string;
}

/** Those that this run removes. Where a caller passes nothing, the empty block is a configuration of its own. */
export function proxyBlocks(module: Module, provider: string, analysis: Analysis): ProxyBlock[] {
  const { workspace, scope } = analysis;
  if (!scope.isEnabled("configuration-aliases")) return [];
  const isPassed = (address: string): boolean => {
    const calls = workspace.callsTo(module);
    return calls.length > 0 && calls.every(({ declaration }) => passedBy(declaration).includes(address));
  };
  const blocks = module.definitions(`provider.${provider}`);
  // With an override or a shared file, more than this one block decides what the provider is.
  if (blocks.some(({ file }) => file !== blocks[0]?.file || file.isJson || workspace.modulesOf(file).length > 1))
    return [];
  return blocks.flatMap((declaration) => {
    const { body, entry } = declaration;
    const isMovedPin = (name: string | undefined): boolean =>
      name === "version" && scope.mayChange("required-providers", entry);
    const isEmpty = body?.entries.every(({ name }) => name === "alias" || isMovedPin(name));
    const alias = literalText(entryNamed(body, "alias")?.value);
    const address = alias ? `${provider}.${alias}` : provider;
    const isProxy = isEmpty && scope.mayChange("configuration-aliases", entry) && isPassed(address);
    return isProxy ? [{ declaration, address }] : [];
  });
}

/** The value of `configuration_aliases` that takes the place of those blocks. */
export function configurationAliases(module: Module, provider: string, analysis: Analysis): string | undefined {
  const aliases = proxyBlocks(module, provider, analysis).filter(({ address }) => address !== provider);
  return aliases.length > 0 ? `[${aliases.map(({ address }) => address).join(", ")}]` : undefined;
}

function passedBy(call: Declaration): (string | undefined)[] {
  return blocksNamed(call.body, "providers").flatMap(({ body }) =>
    body.entries.map(({ key, name }) => name ?? staticText(key)),
  );
}
