import {
  below,
  COMMANDS,
  type Context,
  defineTransform,
  RELEASES,
  type SourceFile,
  span,
} from "../../src/edit/index.ts";
import { type Command, commandsIn, modernize, type Origin, problemOf } from "./commands.ts";
import { filesAround, originOf, SCRIPT_PATH, spanOfMatch } from "./files.ts";
import { asShell } from "./shell.ts";

const OLD_PIN = /(?:terraform|\bTF_VER)[\w "':=?/-]{0,24}?(?<![\d.])0\.1[0-4]\.\d+/i;
/** How many scripts the note names. */
const LISTED = 10;

export default defineTransform({
  id: "scripts",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Report the commands in scripts and Makefiles that later engines reject or answer differently.",
  why: "They are programs whose meaning tflift cannot check, so they are never edited. A line with # tflift-ignore-file leaves one out.",
  example: {
    before: '# main.tf\nresource "null_resource" "a" {}\n\n# connect.sh\nssh "$(terraform output host)"\n',
    after: '# main.tf\nresource "null_resource" "a" {}\n\n# connect.sh\nssh "$(terraform output host)"\n',
  },

  visit: {
    completedRun(completed, context) {
      const { analysis, target, note } = context;
      const callers = filesAround(completed, context, SCRIPT_PATH).flatMap((file) => {
        if (!/terraform|TF_VER/i.test(file.text)) return [];
        const commands = commandsIn(asShell(file.text));
        report(file, commands, originOf(completed, analysis), context);
        return commands.slice(0, 1).map(({ program }) => span(file, program.start, program.end));
      });
      if (!callers[0] || target !== "opentofu") return;
      const names = callers.map(({ file }) => below(analysis.workspace.repository.root, file.path));
      const more = names.length > LISTED ? `, and ${names.length - LISTED} more` : "";
      note(callers[0], {
        message: `These scripts call terraform, and tflift does not change that: ${names.slice(0, LISTED).join(", ")}${more}.`,
        remedy: "Call tofu there, or put it on the PATH under the name terraform.",
      });
    },
  },
});

function report(file: SourceFile, commands: readonly Command[], origin: Origin, { target, review }: Context): void {
  for (const command of commands) {
    const fixes = modernize(command, origin).flatMap(({ harm, text, ...range }) => {
      const old = file.slice(range).replace(/^[\s\\]+/, "");
      const remedy = text ? `Write ${text}.` : `Remove ${old}.`;
      return harm ? [{ message: harm, remedy }] : [];
    });
    for (const advice of [problemOf(command, origin) ?? [], fixes].flat())
      review(span(file, command.program.start, command.subcommand.end), {
        ...advice,
        cause: `${file.path}\0${advice.message}`,
      });
  }
  const pin = OLD_PIN.exec(file.text);
  if (!pin) return;
  review(spanOfMatch(file, pin), {
    message: "This names a Terraform release that cannot run the migrated code.",
    remedy: `Use ${COMMANDS[target]} ${RELEASES[target]}, or another release that required_version admits.`,
  });
}
