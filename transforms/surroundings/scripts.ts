import { span } from "../../src/edit/edits.ts";
import { type Context, defineTransform } from "../../src/edit/transform.ts";
import { COMMANDS, RELEASES } from "../../src/support/releases.ts";
import type { SourceFile } from "../../src/syntax/source-file.ts";
import { commandsIn, modernize, problemOf } from "./commands.ts";
import { comesFromOldEngine, filesAround, spanOfMatch } from "./files.ts";

const SCRIPT_PATH =
  /(?:\.(?:sh|bash|zsh|mk|ps1|bat|cmd)|\/(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|Jenkinsfile|Dockerfile)[^/]*|\/(?:bin|scripts?)\/[^./]+|\/(?:\.travis|\.drone|\.circleci\/config|buildspec[^/]*|azure-pipelines|bitbucket-pipelines|atlantis|Taskfile)\.ya?ml|\/\.tool-versions)$/;
const OLD_PIN = /(?:terraform|\bTF_VER)[\w "':=?/-]{0,24}?(?<![\d.])0\.1[0-4]\.\d+/i;
/** A list item, a key or a keyword before a command, in the files that are not plain shell. */
const LEAD_IN = /^[ \t]*(?:RUN |sh +["']+|(?:- +)?(?:run|command|script): +["']?|- +["']?)/gm;

export default defineTransform({
  id: "scripts",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Report the scripts and Makefiles that call terraform, pin an old release or parse an output.",
  why: "They are programs whose meaning tflift cannot check, so they are never edited. A line with # tflift-ignore-file leaves one out.",
  example: {
    before: '# main.tf\nresource "null_resource" "a" {}\n\n# connect.sh\nssh "$(terraform output host)"\n',
    after: '# main.tf\nresource "null_resource" "a" {}\n\n# connect.sh\nssh "$(terraform output host)"\n',
  },

  visit: {
    completedRun(completed, context) {
      for (const file of filesAround(completed, context, SCRIPT_PATH))
        if (/terraform|TF_VER/i.test(file.text)) report(file, comesFromOldEngine(completed, context.analysis), context);
    },
  },
});

function report(file: SourceFile, isOld: boolean, { target, review }: Context): void {
  const commands = commandsIn(file.text.replace(LEAD_IN, (lead) => " ".repeat(lead.length)));
  const cause = (kind: string): string => `${file.path}\0${kind}`;
  for (const command of commands) {
    const at = span(file, command.program.start, command.subcommand.end);
    const problem = problemOf(command, isOld);
    if (problem) review(at, { ...problem, cause: cause(problem.message) });
    for (const change of modernize(command)) {
      const old = file.slice(change).replace(/^[\s\\]+/, "");
      review(at, {
        message: `Later engines have dropped ${old}.`,
        remedy: change.text ? `Write ${change.text}.` : "Remove it.",
        cause: cause(old),
      });
    }
    if (target !== "opentofu") continue;
    review(at, {
      message: `This file calls terraform ${commands.length === 1 ? "once" : `${commands.length} times`}, and tflift does not edit scripts.`,
      remedy: "Call tofu instead.",
      cause: cause("program"),
    });
  }
  const pin = OLD_PIN.exec(file.text);
  if (!pin) return;
  review(spanOfMatch(file, pin), {
    message: "This names a Terraform release that cannot run the migrated code.",
    remedy: `Use ${COMMANDS[target]} ${RELEASES[target]}, or another release that required_version admits.`,
  });
}
