/** Looking an AMI up with no owner. */

import { itemsOf, literal, type Place, type Value } from "../../operations/index.ts";

function filterValues({ body }: Place, name: RegExp): Value | undefined {
  const filter = body
    .blocks("filter")
    .find((each) => !each.repeat && name.test(String(each.body.value("name")?.constant)));
  return filter?.body.value("values");
}

/** From major 2 on no filter can stand in for `owners`. For aws_ami, though not aws_ami_ids, that ends with major 4. */
export function amiOwners(place: Place): void {
  const owners = filterValues(place, /^owner-(?:id|alias)$/);
  if (!place.fieldIn(place.target)?.isRequired || !place.lacks("owners")) return;
  if (owners) place.body.set("owners", owners);
  else
    place.review(undefined, {
      message: `${place.release} looks up no AMI without owners.`,
      remedy: "Add the account that publishes the image in use.",
    });
}

export function anyOwner(place: Place): void {
  const { body } = place;
  const newest = body.value("most_recent");
  const owners = body.value("owners");
  const hasOwners = owners ? itemsOf(owners)?.length !== 0 : !place.lacks("owners");
  if (
    !newest ||
    newest.constant === false ||
    hasOwners ||
    body.has("allow_unsafe_filter") ||
    filterValues(place, /^(?:owner|image)-id$/)
  )
    return;
  const aliases = filterValues(place, /^owner-alias$/);
  body.set(aliases ? "owners" : "allow_unsafe_filter", aliases ?? literal(true));
  if (!aliases)
    place.note(undefined, {
      message: `This takes the newest image of that name, whoever has published it. ${place.release} refuses that unless allow_unsafe_filter is set, so it is now set.`,
      remedy: "Set owners instead.",
    });
}
