import {
  blockToAttribute,
  bodyOf,
  custom,
  expression,
  gone,
  literal,
  type Place,
  type Rule,
  rename,
  type Table,
} from "../operations/index.ts";
import { CHECK_THE_CLUSTER, configFile, USUAL_FILE } from "./kubernetes.ts";

const NO_REPOSITORIES =
  "Give each helm_release the repository's URL in repository, with repository_username and repository_password if it needs them.";

const toVersion2 = (): Rule[] => [
  custom("provider.kubernetes", {
    shows: "nothing",
    write: (place) => place.lacks(place.name) && place.body.open([place.name]),
  }),
  ...configFile("provider.kubernetes"),
  custom("helm_release.set_string", { to: "set", write: setAsString }),
  custom("helm_release", { shows: "nothing", isReview: true, write: askForStopAt2 }),
  gone("helm_repository", `${NO_REPOSITORIES} Then take this out of the state with \`state rm\`.`),
  gone("data.helm_repository", NO_REPOSITORIES),
];

const toVersion3 = (): Rule[] => [
  blockToAttribute("provider.experiments", "object"),
  blockToAttribute("provider.kubernetes", "object", { exec: "object" }),
  rename("provider.registry", "registries"),
  blockToAttribute("provider.registries", "list"),
  custom("data.helm_template.set_string", { to: "set", write: setAsString }),
  ...["helm_release", "data.helm_template"].flatMap((type) => [
    blockToAttribute(`${type}.postrender`, "object"),
    blockToAttribute(`${type}.set{,_list,_sensitive}`, "list"),
  ]),
  blockToAttribute("helm_release.metadata", "object"),
];

export const helm: Table = {
  guide: (major) => `https://registry.terraform.io/providers/hashicorp/helm/latest/docs/guides/v${major}-upgrade-guide`,
  defaultBlock: {
    since: 2,
    body(target) {
      const path = literal(USUAL_FILE);
      return bodyOf({
        kubernetes: target > 2 ? expression("{ config_path = path }", { path }) : bodyOf({ config_path: path }),
      });
    },
    review: CHECK_THE_CLUSTER,
  },
  majors: { 2: toVersion2, 3: toVersion3 },
};

function askForStopAt2(place: Place): void {
  if (place.target > 2)
    place.review(undefined, {
      message: "helm 3 cannot read a release that helm 1 has stored in the state.",
      remedy: "Run tflift with --providers helm@2 first, and apply that in every workspace.",
      cause: `helm 1 ${place.module.folder}`,
    });
}

function setAsString({ body, name }: Place): void {
  for (const block of body.blocks(name)) {
    block.body.set("type", literal("string"));
    body.replace(block, { ...block, name: "set" });
  }
}
