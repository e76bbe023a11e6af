/** Groups things that have most of their features in common, without comparing every pair. */
import { addToGroup } from "../support/collections.ts";

export interface Likeness<Item> {
  readonly item: Item;
  /** The share of both sides' features that they have in common. */
  readonly similarity: number;
}

export interface Family<Item> {
  readonly original: Item;
  readonly likes: Likeness<Item>[];
}

/** Each item joins the earlier original that it is most like, if that is at least `threshold`, or becomes one. */
export function families<Item>(features: ReadonlyMap<Item, ReadonlySet<string>>, threshold: number): Family<Item>[] {
  const frequency = new Map<string, number>();
  for (const own of features.values()) for (const each of own) frequency.set(each, (frequency.get(each) ?? 0) + 1);
  const rarestFirst = (a: string, b: string): number =>
    (frequency.get(a) as number) - (frequency.get(b) as number) || (a < b ? -1 : 1);

  const all: Family<Item>[] = [];
  const byFeature = new Map<string, Family<Item>[]>();
  for (const [item, own] of features) {
    // Two sets that are alike enough must share one of their rarest features.
    const rarest = [...own].sort(rarestFirst).slice(0, own.size - Math.ceil(own.size * threshold) + 1);
    const [best] = [...new Set(rarest.flatMap((feature) => byFeature.get(feature) ?? []))]
      .map((family) => ({ family, similarity: overlap(own, features.get(family.original) as ReadonlySet<string>) }))
      .sort((a, b) => b.similarity - a.similarity);
    if (best && best.similarity >= threshold) {
      best.family.likes.push({ item, similarity: best.similarity });
      continue;
    }
    const family: Family<Item> = { original: item, likes: [] };
    all.push(family);
    for (const feature of rarest) addToGroup(byFeature, feature, family);
  }
  return all.filter(({ likes }) => likes.length > 0);
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const feature of a) if (b.has(feature)) shared++;
  return shared / (a.size + b.size - shared);
}
