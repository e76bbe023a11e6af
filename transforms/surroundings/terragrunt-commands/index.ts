import { dirname } from "node:path";
import {
  COMMANDS,
  type Context,
  defineTransform,
  isInside,
  type Module,
  pinsBelow,
  replace,
  type SourceFile,
  span,
  TERRAGRUNT_RELEASES,
} from "../../../src/edit/index.ts";
import { filesAround, originOf, SCRIPT_PATH, spanOfMatch, VERSION_IN_FILE } from "../files.ts";
import { PIPELINE_PATH } from "../pipelines/pipeline.ts";
import { rewriteText, variablesAssignedIn } from "./rewrite.ts";

const PATHS = new RegExp(`${SCRIPT_PATH.source}|${PIPELINE_PATH.source}|/\\.envrc$|/docker-compose[^/]*\\.ya?ml$`);
const PIN = /(?:terragrunt|\bTG_VER)[\w "':=?/-]{0,24}?(?<![\d.])(0\.\d\d\.\d+)/i;
/** The first that reads terragrunt.hcl, the first that runs OpenTofu and Terraform 1.6, and the first with 1.0's commands. */
const [READS_HCL, RUNS_TODAYS_ENGINES, HAS_NEW_COMMANDS] = ["0.19", "0.52", "0.88"];

const UNIT = '# app/terragrunt.hcl\nterraform {\n  source = "git::https://example.com/app.git"\n}\n';

export default defineTransform({
  id: "terragrunt-commands",
  kind: "default",
  summary: "Write Terragrunt's commands, flags and variables as 1.0 takes them, and raise .terragrunt-version.",
  why: "Terragrunt 1.0 has no apply-all, and hands a --terragrunt- flag to the engine. For --to 0.12 only the version is raised, to a release that still has them.",
  example: {
    before: `${UNIT}\n# .terragrunt-version\n0.21.0\n\n# deploy.sh\nterragrunt apply-all --terragrunt-non-interactive\n`,
    after: `${UNIT}\n# .terragrunt-version\n1.0.6\n\n# deploy.sh\nterragrunt run --all apply --non-interactive\n`,
    options: { to: "opentofu" },
  },

  visit: {
    run(modules, context) {
      const { workspace, scope } = context.analysis;
      const { all, families } = workspace.units;
      if (all.length === 0 && families.length === 0) return;
      const settings = families.flatMap(({ files }) => files);
      const staying = new Set(settings.filter(({ body }) => !scope.mayChange("terragrunt", body)));
      // A script at the top may run any unit, and one in a folder those beneath it.
      const isReady = ({ path }: SourceFile): boolean => {
        if (staying.size === 0) return true;
        const folder = dirname(path);
        const beneath = settings.filter(({ file }) => isInside(file.path, folder));
        return !(beneath.length > 0 ? beneath : settings).some((each) => staying.has(each));
      };
      const around = (pattern: RegExp): SourceFile[] =>
        filesAround([...modules, ...all], context, pattern, "terragrunt").filter(isReady);

      const wanted = context.target === "0.12" ? READS_HCL : RUNS_TODAYS_ENGINES;
      const pins = around(/\/\.terragrunt-version$/).flatMap((file) => {
        const match = VERSION_IN_FILE.exec(file.text);
        return match ? [{ at: spanOfMatch(file, match), text: match[0] }] : [];
      });
      const isTooOld = (pin: string): boolean =>
        pinsBelow(pin, settings.length > 0 && wanted !== READS_HCL ? "1.0" : wanted);
      for (const { at, text } of pins)
        if (isTooOld(text)) context.change(at, replace(at, TERRAGRUNT_RELEASES[context.target]));

      const files = around(PATHS).filter(({ text }) => /terragrunt|\bTG_VER/i.test(text));
      const stated = [...pins.map(({ text }) => text), ...files.flatMap((file) => reviewPin(file, isTooOld, context))];
      // A release that runs the target but lacks the new commands is the owner's choice.
      const staysOlder = stated.some((pin) => !isTooOld(pin) && pinsBelow(pin, HAS_NEW_COMMANDS));
      if (context.target !== "0.12" && !staysOlder) rewriteFiles(files, modules, settings.length > 0, context);
    },
  },
});

/** Gives the release that the file names. */
function reviewPin(file: SourceFile, isTooOld: (pin: string) => boolean, { target, review }: Context): string[] {
  const match = PIN.exec(file.text);
  const pin = match?.[1];
  if (!match || !pin) return [];
  if (isTooOld(pin)) {
    review(spanOfMatch(file, match), {
      message: "This names a Terragrunt release or image that cannot run the migrated code.",
      remedy: `Give the job Terragrunt ${TERRAGRUNT_RELEASES[target]} and ${COMMANDS[target]}.`,
    });
  }
  return [pin];
}

function rewriteFiles(
  files: readonly SourceFile[],
  modules: readonly Module[],
  is011: boolean,
  context: Context,
): void {
  const found = originOf(new Set(modules.filter((module) => module.files.length > 0)), context.analysis);
  const origin = is011 ? { ...found, is011, isBefore013: true } : found;
  const assigned = new Set(files.flatMap(({ text }) => variablesAssignedIn(text)));
  for (const file of files) {
    const { changes, reviews } = rewriteText(file.text, origin, assigned, COMMANDS[context.target]);
    const edits = changes.map(({ start, end, text }) => replace(span(file, start, end), text));
    const first = Math.min(...changes.map(({ start }) => start));
    if (edits.length > 0) context.change(span(file, first, first), edits);
    for (const [{ start, end }, advice] of reviews)
      context.review(span(file, start, end), { ...advice, cause: `${file.path}\0${advice.message}` });
  }
}
