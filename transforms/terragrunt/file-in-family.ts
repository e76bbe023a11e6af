import { addToGroup, type Family, type Settings, type SourceFile, type Unit } from "../../src/edit/index.ts";

/** A file that is being converted. */
export interface FileInFamily {
  readonly settings: Settings;
  readonly family: Family;
  /** The units that evaluate it: its own, and those that include it. */
  readonly units: readonly Unit[];
  /** Absent from a file that is only included. */
  readonly ownUnit: Unit | undefined;
}

export function filesIn(family: Family): FileInFamily[] {
  const users = new Map<SourceFile | undefined, Unit[]>();
  for (const unit of family.units) for (const each of [unit.own, unit.parent]) addToGroup(users, each?.file, unit);
  return family.files.map((settings) => {
    const units = users.get(settings.file) ?? [];
    return { settings, family, units, ownUnit: units.find(({ own }) => own.file === settings.file) };
  });
}
