/** What a provider's tables are made of. The functions in operations/ make rules; a table only lists them. */

import type { Advice, Analysis, Declaration, Edit, Field, Module, Start } from "../../src/edit/index.ts";
import type { Body, Item } from "./draft/body.ts";
import type { Constant, Value } from "./draft/value.ts";
import type { Read } from "./reads/find-reads.ts";

export interface Rule {
  /** The operation's name. */
  readonly kind: string;
  /**
   * A type, and the path in it as the rules before this one have left it: `aws_eip.vpc`, `data.aws_region.current`,
   * `provider.assume_role.duration_seconds`. In a table `aws_{lb,alb}` stands for each of the two.
   */
  readonly at: string;
  /**
   * How the change shows in the major's schema. Where it shows, the code tells whether it still needs the rule, so the
   * rule must leave its own result alone. Where `nothing` shows, the rule runs once, and only from a known major.
   */
  readonly shows: "gone" | "required" | "retyped" | "nothing";
  /** It shows nothing, but its result means the same on every major. So it needs no known start. */
  readonly isHarmless?: boolean;
  /** An old value that the rule rewrites, or a resource whose attribute is one, for its example. The default is a variable. */
  readonly sample?: Constant | { readonly type: string; readonly attribute: string };
  /** It shows nothing, and no object that exists changes without it. So it is left out where the start is not known. */
  readonly isOptional?: boolean;
  /** It shows nothing, but the provider refuses the old form all the same. So it applies from any start. */
  readonly isEvident?: boolean;
  /** A provider that shares this table, and has kept what the rule is about. */
  readonly staysIn?: string;
  /** It only asks for a review. */
  readonly isReview?: boolean;
  /** For the review of what the schema rejects at this path, once the rules are done. */
  readonly remedy?: string;
  /** The successor: a path from the top of the type, or a type where `at` is one. */
  readonly to?: string;
  /** Called for each block that could hold the path's last name, whether or not it does. */
  readonly write?: (place: Place) => void;
  /**
   * An expression that gives what the attribute gave, in which `self` is the object that held it: `self.domain == "vpc"`.
   * A function may also ask for a review, or give nothing to leave the read alone.
   */
  readonly read?: string | ((read: Reading) => string | Advice | undefined);
  /** The difference does not show at this read, which stays as it is. */
  readonly spares?: (read: Reading) => boolean;
  /** The attribute has gone to the adopted resource of this type, which is then the `self` of `read`. */
  readonly readFrom?: string;
}

/** One read, as a rule is asked about it. A rule about a whole type is asked about each of its top-level attributes. */
export interface Reading extends Read {
  /** The body of the declaration that is read. */
  readonly top: Body;
  readonly analysis: Analysis;
  /** The module is surely on an earlier major than the rule's. */
  readonly isFromBefore: boolean;
  /** As for a `Place`, but it gives the address. */
  dataSource(type: string): string;
}

/** The rules that take code to each major, in the order in which they apply. */
export interface Table {
  readonly guide: (major: number) => string;
  readonly majors: Readonly<Record<number, () => readonly Rule[]>>;
  /** The last major that keeps what the module has made. It stops there, with all that move together with it. */
  readonly ceiling?: (module: Module, start: Start) => Ceiling | undefined;
  /** What a root with no provider block needs from that major on. */
  readonly defaultBlock?: { readonly since: number; body(target: number): Body; readonly review?: Advice };
}

export interface Ceiling {
  readonly major: number;
  readonly declaration: Declaration;
  readonly advice: Advice;
}

/** A resource that takes over something which exists already. */
export interface Adoption {
  readonly type: string;
  /** Its `count`, `for_each` and `provider` follow the declaration's. */
  readonly body: Body;
  /** What `import` takes, as an expression in which `self` is the declaration's instance. Absent where it is not known. */
  readonly id?: string;
  /** Further names in `id`, for arguments that the declaration no longer has. */
  readonly idNames?: Readonly<Record<string, Value>>;
  /** Creating it only sets again what is set, so it needs no import. */
  readonly isCreateHarmless?: boolean;
  /** An expression that says whether it exists, where that depends on a variable. */
  readonly when?: Value;
}

/** One block of one declaration, as the rules before this one have left it. */
export interface Place {
  readonly body: Body;
  /** The last name of the rule's path. Empty where the rule is about a whole type. */
  readonly name: string;
  /** The declaration's own body, which is `body` unless the path is nested. */
  readonly top: Body;
  readonly declaration: Declaration;
  readonly module: Module;
  readonly analysis: Analysis;
  /** The provider and the rule's major, for a message: `aws 5`. */
  readonly release: string;
  /** What that major has at the rule's path. */
  fieldIn(major: number): Field | undefined;
  /** The earliest major that the module may be on, and the one that it is going to. */
  readonly from: number;
  readonly target: number;
  /** `body` has no such item and is the place for one: no override file sets it, and `body` is not an override's. */
  lacks(name: string): boolean;
  /** At the item, else at the block. The guide's address is added. */
  note(item: Item | undefined, advice: Advice): void;
  /** The same. The check against the schema then says no more about the item. */
  review(item: Item | undefined, advice: Advice): void;
  /** Changes the type in the header and in every reference. A resource keeps its object as `keptBy` says. */
  retype(type: string, keptBy?: "moved" | { readonly id: string; readonly isCreateHarmless?: boolean }): void;
  /** Writes a resource after the declaration, with an `import` block. Gives an expression for this instance of it. */
  adopt(adoption: Adoption): Value;
  /** A resource that the module already has stands for an adopted one, instance for instance. */
  handOver(heir: Declaration): void;
  /** A data source with no arguments, for the declaration's provider. The module gets one if it has none. */
  dataSource(type: string): Value;
  /** What it has written needs this release of the engine. */
  needsVersion(version: string): void;
  /** For changes outside the declaration, which are made together with those in it. */
  edit(edits: readonly Edit[]): void;
  /** `self` in this instance's own terms, such as `aws_vpc.main[count.index]`. For the body of an adopted resource. */
  readonly self: Value;
}
