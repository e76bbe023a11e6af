import { dirname, relative } from "node:path";
import {
  type Advice,
  COMMANDS,
  type Context,
  defineTransform,
  type Edit,
  floorOf,
  type Module,
  pinsBelow,
  type Range,
  RELEASES,
  replace,
  type SourceFile,
  type Span,
  span,
} from "../../../src/edit/index.ts";
import { commandsIn, modernize, type Origin, problemOf } from "../commands.ts";
import { filesAround, leftBehind, originOf, spanOfMatch } from "../files.ts";
import { invocationsIn, type TextChange, type Word } from "../shell.ts";
import { PIPELINE_PATH, readPipeline, type Script, type Setup } from "./pipeline.ts";

const OFFICIAL_IMAGE = /^((?:docker\.io\/)?hashicorp\/terraform)(?::([\w.-]+))?(@sha256:\w+)?$/;
const OPENTOFU_IMAGE = "ghcr.io/opentofu/opentofu";
/** Each program's package. */
const MISSING_TOOLS = { curl: "curl", gpg: "gnupg" };
const OWN_INSTALLATION = /releases\.hashicorp\.com\/terraform|\btfenv\s|\b(?:TF|TERRAFORM)_VER(?:SION)?\b/;

export default defineTransform({
  id: "pipelines",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Move the commands, images and setup actions of GitLab, GitHub and GitFlic pipelines to the target.",
  why: "The pipeline would go on running 0.11, with flags that later engines reject. Only the words concerned change, so comments and layout stay.",
  example: {
    before:
      '# main.tf\nresource "null_resource" "a" {}\n\n# .gitlab-ci.yml\nplan:\n  image: hashicorp/terraform:0.11.14\n  script:\n    - terraform init -get-plugins=true\n    - terraform plan\n',
    after:
      '# main.tf\nresource "null_resource" "a" {}\n\n# .gitlab-ci.yml\nplan:\n  image: ghcr.io/opentofu/opentofu:1.11.5\n  script:\n    - tofu init -input=false\n    - tofu plan\n',
  },

  visit: {
    completedRun(completed, context) {
      for (const file of filesAround(completed, context, PIPELINE_PATH)) {
        const mention = /terraform/i.exec(file.text);
        if (!mention) continue;
        const update = new PipelineUpdate(file, completed, context);
        const edits = update.edits();
        const home = dirname(file.path).replace(/[\\/]\.git(?:hub|lab|flic)\b.*/, "");
        const [behind] = edits.length > 0 ? leftBehind(home, completed, context.analysis) : [];
        if (behind) {
          context.note(spanOfMatch(file, mention), {
            message: `This pipeline stays as it is, because ${relative(home, behind.folder) || "its module"} is not migrated yet.`,
            remedy: "Settle that module's findings, and run tflift again.",
          });
          continue;
        }
        context.change(spanOfMatch(file, mention), edits);
        for (const [severity, at, advice] of update.findings) context[severity](at, advice);
      }
    },
  },
});

class PipelineUpdate {
  readonly findings: [severity: "note" | "review", at: Span, advice: Advice][] = [];
  readonly #file: SourceFile;
  readonly #isForOpenTofu: boolean;
  readonly #command: string;
  readonly #release: string;
  readonly #floors: readonly string[];
  readonly #origin: Origin;

  constructor(file: SourceFile, completed: ReadonlySet<Module>, { analysis, target }: Context) {
    this.#file = file;
    this.#isForOpenTofu = target === "opentofu";
    this.#command = COMMANDS[target];
    this.#release = RELEASES[target];
    this.#floors = [...new Set([...completed].map((module) => floorOf(module, target)))];
    this.#origin = originOf(completed, analysis);
  }

  edits(): Edit[] {
    const { scripts, images, setups, wrappers, error } = readPipeline(this.#file);
    if (error) {
      this.#review(
        error,
        `This pipeline is not valid YAML, so it stays as it is: ${error.text}`,
        "Correct it and run again.",
      );
      return [];
    }
    const commands = scripts.flatMap((script) => this.#updateScript(script));
    const reported = this.findings.length;
    const newImages = images.flatMap((image) => this.#updateImage(image));
    if (newImages.length > 0 && this.#origin.is011) this.#reviewMissingTools(scripts);
    const engines = [...newImages, ...setups.flatMap((setup) => this.#updateSetup(setup))];
    for (const wrapper of this.#isForOpenTofu || this.#origin.isBefore013 ? wrappers : [])
      this.findings.push([
        "review",
        this.#at(wrapper),
        {
          message: "This runs Terraform by itself, and tflift does not know its settings.",
          remedy: this.#remedy(),
          cause: `${this.#file.path}\0${wrapper.text}`,
        },
      ]);

    const [first] = commands;
    const installation = OWN_INSTALLATION.exec(this.#file.text);
    const isUnexplained = engines.length === 0 && setups.length === 0 && this.findings.length === reported;
    if (first && (this.#isForOpenTofu || this.#origin.isBefore013) && (installation || isUnexplained)) {
      const at = installation ? spanOfMatch(this.#file, installation) : first;
      this.#review(at, "The engine comes from the runner or from a step that tflift does not edit.", this.#remedy());
    }
    return [...commands, ...engines].map((change) => replace(this.#at(change), change.text));
  }

  #updateScript({ start, text, isFolded, quote }: Script): TextChange[] {
    const shifted = <Each extends Range>(each: Each): Each => ({
      ...each,
      start: start + each.start,
      end: start + each.end,
    });
    return commandsIn(text, isFolded, this.#file.text).flatMap((command) => {
      const { program, subcommand, args } = command;
      const problem = problemOf(command, this.#origin);
      if (problem) this.findings.push(["review", this.#at(shifted(subcommand)), problem]);
      const fixes = modernize(command, this.#origin, quote);
      const unfit = quote === undefined && fixes.find((fix) => fix.text.includes("["));
      if (unfit)
        this.#review(shifted(unfit), unfit.harm ?? "", `Quote this item of the list, and write ${unfit.text}.`);
      // An init that asks about the backend would hang the job.
      const mayAsk = subcommand.text === "init" && !args.some((word) => /^--?input\b/.test(word.text));
      const changes = [
        ...(this.#isForOpenTofu ? [{ ...program, text: this.#command }] : []),
        ...(mayAsk ? [{ ...subcommand, text: "init -input=false" }] : []),
        ...(unfit ? [] : fixes),
      ];
      return changes.map(shifted);
    });
  }

  #updateImage(image: Word): TextChange[] {
    const [, name, tag = "", digest] = OFFICIAL_IMAGE.exec(image.text) ?? [];
    if (name === undefined) {
      const isUnsuitable = this.#isForOpenTofu || this.#isTooOld(image.text.replace(/.*:/, ""));
      if (isUnsuitable && /terraform(?!.*tofu)/i.test(image.text))
        this.#review(image, "tflift does not know which images this registry has, so this one stays.", this.#remedy());
      return [];
    }
    if (!this.#isForOpenTofu) return this.#isTooOld(tag) ? [{ ...image, text: `${name}:${this.#release}` }] : [];
    const advice = {
      message: `This is now OpenTofu's own image${digest ? ", with no digest" : ""}. Its makers no longer support running it directly.`,
      remedy: `For the long run, copy /usr/local/bin/tofu from ${OPENTOFU_IMAGE}:minimal into an image of your own.`,
      cause: OPENTOFU_IMAGE,
    };
    this.findings.push(["note", this.#at(image), advice]);
    return [{ ...image, text: `${OPENTOFU_IMAGE}:${this.#release}` }];
  }

  /** The image of 0.11 had these, and neither successor does. */
  #reviewMissingTools(scripts: readonly Script[]): void {
    for (const [program, name] of Object.entries(MISSING_TOOLS)) {
      if (new RegExp(`\\bapk\\b.*\\badd\\b.*\\b${name}\\b`).test(this.#file.text)) continue;
      const pattern = new RegExp(`(?<![\\w./$-])${program}(?=\\s)`, "g");
      const [call] = scripts
        .filter(({ image }) => OFFICIAL_IMAGE.test(image ?? "hashicorp/terraform"))
        .flatMap(({ start, text, isFolded }) =>
          invocationsIn(text, pattern, isFolded).map((each) => start + each.program.start),
        );
      if (call === undefined) continue;
      const message = `The old engine's image had ${program}, and the new one does not.`;
      this.#review({ start: call, end: call + program.length }, message, `Run apk add --no-cache ${name} first.`);
    }
  }

  #updateSetup({ action, inputs }: Setup): TextChange[] {
    const changes: TextChange[] = this.#isForOpenTofu ? [{ ...action, text: "opentofu/setup-opentofu@v2" }] : [];
    for (const { key, value } of inputs) {
      if (this.#isForOpenTofu && /^terraform_(?:version|wrapper)$/.test(key.text))
        changes.push({ ...key, text: key.text.replace("terraform", "tofu") });
      if (key.text !== "terraform_version" || value.text === "latest") continue;
      if (!value.text.includes("${{")) {
        if (this.#isForOpenTofu || this.#isTooOld(value.text)) changes.push({ ...value, text: this.#release });
      } else if (this.#isForOpenTofu || this.#origin.isBefore013)
        this.#review(value, "The engine's version is set elsewhere.", this.#remedy());
    }
    return changes;
  }

  #isTooOld(pin: string): boolean {
    return this.#floors.some((floor) => pinsBelow(pin, floor));
  }

  #remedy(): string {
    return `See that it gives the job ${this.#command} ${this.#release}, or another release that required_version admits.`;
  }

  #review(at: Range, message: string, remedy: string): void {
    this.findings.push(["review", this.#at(at), { message, remedy }]);
  }

  #at({ start, end }: Range): Span {
    return span(this.#file, start, end);
  }
}
