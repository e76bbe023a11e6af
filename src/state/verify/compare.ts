/** Gives each resource and output its verdict, from the new plan and, if there is one, the plan of 0.11. */
import type { Scalar } from "./flatmap.ts";
import type { OldChange } from "./old-plan.ts";
import { FlatChange, type Plan, type Planned, UNKNOWN } from "./plan.ts";
import { HIDDEN, type Secrets } from "./secrets.ts";
import type { Difference, SourceLine, Subject, Verdict } from "./verdicts.ts";

export interface Basis {
  readonly hasState: boolean;
  /** What 0.11 plans for the old code, by new address. */
  readonly oldPlan: ReadonlyMap<string, OldChange> | undefined;
  /** Some data source has no recorded value, so an unknown value proves nothing. */
  readonly lacksData: boolean;
  /** The plan is that of later providers, which store defaults for arguments that the state lacks. */
  readonly isUpgrade?: boolean;
  readonly secrets: Secrets;
  locate(address: string, attribute?: string): SourceLine | undefined;
  /** Turns paths in the copy back into the user's. */
  restore(text: string): string;
}

type Pair = readonly [path: string, old: Scalar | undefined, planned: Planned];

const PLANS = {
  create: "would be created",
  update: "would be updated",
  replace: "would be replaced",
  delete: "would be destroyed",
};
const INDEX = /(?<=\.)~?\d+(?=\.|$)/g;
const SET_HASH = /\.(?:~\d+|\d{5,})(?:\.|$)/;

export class Comparison {
  readonly subjects: Subject[] = [];
  readonly coverage = { compared: 0, total: 0 };
  readonly #basis: Basis;

  constructor(plan: Plan, basis: Basis) {
    this.#basis = basis;
    const managed = (plan.resource_changes ?? []).filter(({ mode }) => mode === "managed");
    const resources = managed.map(({ address, change }) => [address, new FlatChange(change)] as const);
    const outputs = Object.entries(plan.output_changes ?? {}).map(
      ([name, change]) => [`output.${name}`, new FlatChange(change)] as const,
    );
    for (const [, change] of [...resources, ...outputs]) basis.secrets.addFromPlan(change);

    // 0.11 gives no index to the only instance of a counted resource.
    const plain = (address: string): string => address.replace(/\[0\]$/, "");
    const oldPlan = new Map([...(basis.oldPlan ?? [])].map(([address, change]) => [plain(address), change]));
    for (const [address, change] of resources) this.#judgeResource(address, change, oldPlan.get(plain(address)));
    const planned = new Set(resources.map(([address]) => plain(address)));
    for (const [address, { action }] of basis.oldPlan ?? [])
      if (action === "create" && !planned.has(plain(address)))
        this.#add(address, "differs", "0.11 would create it, and the migrated code would not");
    for (const [address, change] of outputs) this.#judgeOutput(address, change);
  }

  #judgeResource(address: string, change: FlatChange, old: OldChange | undefined): void {
    const { hasState, oldPlan, lacksData, isUpgrade } = this.#basis;
    const { action } = change;
    const detail = action && PLANS[action];
    const pairs = action === "update" || action === "replace" ? causesOf(change) : [];
    if (old) {
      const isAlike = old.action === action;
      const listed = new Set([...old.values.keys()].map(withoutIndexes));
      const unlisted = pairs.filter(([path, , planned]) => planned !== UNKNOWN && !listed.has(withoutIndexes(path)));
      const before = this.coverage.compared;
      const mismatches = [...(action === "delete" ? [] : this.#mismatches(change, old)), ...unlisted];
      if (mismatches.length > 0 || !isAlike) {
        const both = `${detail ?? "would stay"}, where with 0.11 it ${PLANS[old.action]}`;
        this.#add(
          address,
          "differs",
          isAlike ? `${detail} with other values than 0.11 gives` : both,
          mismatches,
          change,
        );
      } else if (hasState) this.#add(address, "drift", `${detail} by 0.11 too`, pairs, change);
      else if (this.coverage.compared > before)
        this.#add(address, "same", "in the values that are known before an apply");
      else this.#add(address, "unchecked", "none of its values is known before an apply");
    } else if (!hasState && !oldPlan) {
      this.coverage.total += change.after.size + change.unknown.size;
      this.#add(address, "unchecked", "there is nothing to compare it with");
    } else if (action === undefined || (action === "update" && pairs.length === 0)) this.#add(address, "same");
    else if (isUpgrade && action === "update" && pairs.every(([, stored]) => (stored ?? "") === ""))
      this.#add(address, "unchecked", "would get values where it has none, as new defaults do", pairs, change);
    else if (lacksData && pairs.length > 0 && pairs.every(([, , planned]) => planned === UNKNOWN))
      this.#add(address, "unchecked", "it depends on a data source that the state does not record");
    else this.#add(address, "differs", detail, pairs, change);
  }

  /** The values that 0.11 plans and the new engine does not. */
  #mismatches(change: FlatChange, old: OldChange): Pair[] {
    const bySlot = Map.groupBy(change.after, ([path]) => withoutIndexes(path));
    const pairs = [...old.values].flatMap(([key, text]): Pair[] => {
      const isSize = /\.[#%]$/.test(key);
      const isInSet = SET_HASH.test(key);
      const path = isSize ? key.slice(0, -2) : key;
      const planned = change.planned(path);
      if (!isSize) this.coverage.total++;
      const hasUnknownPeer =
        isInSet && [...change.unknown].some((each) => each.split(".", 1)[0] === key.split(".", 1)[0]);
      if (text === undefined || planned === UNKNOWN || hasUnknownPeer) return [];
      if (isSize) {
        const size = change.sizesAfter.get(path) ?? 0;
        const isOpen = isInSet || [...change.unknown].some((each) => each.startsWith(`${path}.`));
        return isOpen || size === Number(text) ? [] : [[key, Number(text), size]];
      }
      this.coverage.compared++;
      // The elements of a set are numbered by their hashes, and one that goes is listed with empty values.
      if (isInSet && old.action !== "create" && /^(?:|0|false)$/.test(text)) return [];
      const candidates = isInSet ? (bySlot.get(withoutIndexes(key)) ?? []).map(([, value]) => value) : [planned];
      const isThere =
        candidates.some((value) => isSameText(text, value ?? "")) || (text === "" && candidates.length === 0);
      return isThere ? [] : [[key, text, candidates.length === 1 ? candidates[0] : undefined]];
    });
    if (old.action !== "create") return pairs;
    const attributes = new Set([...old.values.keys()].map((key) => key.split(".", 1)[0])).add("timeouts");
    const added = [...change.after].filter(([path, value]) => value && !attributes.has(path.split(".", 1)[0]));
    return [...pairs, ...added.map(([path, value]): Pair => [path, undefined, value])];
  }

  #judgeOutput(address: string, change: FlatChange): void {
    if (!this.#basis.hasState) this.#add(address, "unchecked", "0.11 does not plan outputs");
    else if (change.action === "create") this.#add(address, "differs", "is not in the state");
    else if (change.action === "delete") this.#add(address, "differs", "would be removed");
    else this.#compareOutput(address, change);
  }

  #compareOutput(address: string, change: FlatChange): void {
    const pairs = change.changedPaths().map((path): Pair => [path, change.before.get(path), change.planned(path)]);
    const changed = pairs.filter(([, old, planned]) => !isSameText(old, planned));
    const known = changed.filter(([, , planned]) => planned !== UNKNOWN);
    const shape = (sizes: ReadonlyMap<string, number>): string => JSON.stringify([...sizes].sort());
    const isReshaped = change.unknown.size === 0 && shape(change.sizesBefore) !== shape(change.sizesAfter);
    const hasChanges = (verdict: Verdict): boolean =>
      this.subjects.some((subject) => subject.verdict === verdict && !subject.address.startsWith("output."));
    if (known.length > 0 || isReshaped) {
      if (hasChanges("drift") && !hasChanges("differs") && !isReshaped)
        this.#add(address, "unchecked", "would change, which may follow from the drift", known, change);
      else this.#add(address, "differs", isReshaped ? "would change its shape" : "would change", known, change);
    } else if (changed.length > 0) {
      const isExplained = this.#basis.lacksData || hasChanges("drift") || hasChanges("differs");
      this.#add(address, isExplained ? "unchecked" : "differs", "is not known before an apply");
    } else this.#add(address, pairs.length > 0 ? "retyped" : "same", undefined, pairs, change);
  }

  #add(address: string, verdict: Verdict, detail?: string, pairs: readonly Pair[] = [], change?: FlatChange): void {
    const { secrets, locate, restore } = this.#basis;
    const spell = (value: Planned, path: string): string => {
      if (value === UNKNOWN) return "(known after apply)";
      if (value !== undefined) return restore(JSON.stringify(value));
      return change?.sizesBefore.has(path) && change.unknown.has(path) ? "(a list or map)" : "(absent)";
    };
    const differences = pairs.map(([path, old, planned]): Difference => {
      const part = change?.sensitivePart(path);
      const isHidden =
        part !== undefined ||
        secrets.hides(address.startsWith("output.") ? `${address}.${path}` : path, [old, planned]);
      const attribute = secrets.redact(part ?? path);
      const source = locate(address, part ?? path);
      return {
        attribute,
        old: isHidden ? HIDDEN : spell(old, path),
        new: isHidden ? HIDDEN : spell(planned, path),
        source,
      };
    });
    const distinct = [...new Map(differences.map((each) => [each.attribute, each])).values()];
    // The keys of `for_each` are values too.
    const shown = address.replace(/(?<=\[)".*?"(?=\])/g, (key) => secrets.redact(key));
    this.subjects.push({ address: shown, verdict, detail, differences: distinct, source: locate(address) });
  }
}

/** A replacement makes every computed attribute unknown, which is its effect and not its cause. */
function causesOf(change: FlatChange): Pair[] {
  const pairs = change.changedPaths().map((path): Pair => [path, change.before.get(path), change.planned(path)]);
  if (change.action !== "replace") return pairs;
  const causes = pairs.filter(
    ([path, , planned]) => (planned !== UNKNOWN && planned !== null) || change.forcesReplacement(path),
  );
  return causes.length > 0 ? causes : pairs;
}

function withoutIndexes(path: string): string {
  return path.replace(INDEX, "*");
}

/** 0.11 had only strings, and spelled a boolean in two ways. */
function isSameText(old: Scalar | undefined, planned: Planned): boolean {
  if (planned === UNKNOWN || planned === undefined || old === undefined) return old === planned;
  return String(old) === String(planned) || (typeof planned === "boolean" && old === String(Number(planned)));
}
