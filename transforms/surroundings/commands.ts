/** Finds the `terraform` commands in shell text, and knows what later engines make of each. */

import { type Advice, cleanKey, SUCCESSORS } from "../../src/edit/index.ts";
import { type Invocation, invocationsIn, type TextChange, unquoted, type Word } from "./shell.ts";

export interface Command extends Omit<Invocation, "words"> {
  readonly subcommand: Word;
  readonly args: readonly Word[];
  /** The whole file that it is in. */
  readonly script: string;
}

/** What the repository tells about its commands. */
export interface Origin {
  /** They were written for 0.11. */
  readonly is011: boolean;
  /** They were written for 0.12 or earlier, and may rely on how those printed an output. */
  readonly isBefore013: boolean;
  /** Some root has a backend, and none has s3. */
  readonly hasOtherBackend: boolean;
  /** A module's folder has a path that ends so. */
  isModuleFolder(path: string): boolean;
}

export interface Fix extends TextChange {
  /** What goes wrong without it. Absent where the old form only warns. */
  readonly harm?: string;
}

const SUBCOMMANDS = `init validate plan apply destroy console env fmt force-unlock get graph import login logout output
  providers push refresh show state taint test untaint version workspace 0.12checklist 0.12upgrade 0.13upgrade`.split(
  /\s+/,
);
const PROGRAM = /(?<![\w./$-])terraform(?=[ \t\\\r\n])/g;

export function commandsIn(text: string, isFolded = false, script: string = text): Command[] {
  return invocationsIn(text, PROGRAM, isFolded).flatMap(({ words, ...invocation }) => {
    const [subcommand, ...args] = words[0]?.text.startsWith("-chdir") ? words.slice(1) : words;
    const isKnown = subcommand && SUBCOMMANDS.includes(subcommand.text);
    return subcommand && (isKnown || /^(?:\$|"\$|--?(?:v|version)$)/.test(subcommand.text))
      ? [{ ...invocation, subcommand, args, script }]
      : [];
  });
}

const REMOVED_FLAGS = /^--?(?:get-plugins|verify-plugins|module-depth|check-variables)(?:=|$)/;
const TAKES_VALUE =
  /^--?(?:var|var-file|backend-config|target|replace|exclude|out|state|state-out|backup|plugin-dir|from-module|module|module-depth|parallelism|lock-timeout|lockfile|provider|config|type|plan|generate-config-out)$/;
/** How many operands each command takes. 0.11 took a folder after them. */
const OPERAND_COUNTS: ReadonlyMap<string, number> = new Map([
  ..."init plan apply destroy refresh get graph console providers".split(" ").map((name) => [name, 0] as const),
  ["force-unlock", 1],
  ["workspace", 2],
  ["env", 2],
]);
const FOLDER_VARIABLE = /^\$[{(]*\s*[\w.]*(?:dir|folder)\w*\s*[})]*$/i;
const RENAMED_SETTINGS = { ...SUCCESSORS.s3, ...SUCCESSORS.azurerm };

interface Option {
  readonly name: string;
  readonly value: string | undefined;
  /** The word that holds the value, or the option's own. */
  readonly last: Word;
  /** With the gap before it. */
  readonly whole: TextChange;
  readonly word: Word;
}

function optionsOf({ subcommand, args }: Command): Option[] {
  return args.flatMap((word, index) => {
    const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(unquoted(word)) ?? [];
    if (!name || TAKES_VALUE.test(args[index - 1]?.text ?? "")) return [];
    const next = TAKES_VALUE.test(word.text) ? args[index + 1] : undefined;
    const last = next ?? word;
    const whole = { start: (args[index - 1] ?? subcommand).end, end: last.end, text: "" };
    return [{ name, value: next ? unquoted(next) : value, last, whole, word }];
  });
}

function operandsOf({ args }: Command): Word[] {
  return args.filter((word, index) => !/^-./.test(unquoted(word)) && !TAKES_VALUE.test(args[index - 1]?.text ?? ""));
}

/** The folder that 0.11 was told to read the code from. */
function folderOf(command: Command, origin: Origin): Word | undefined {
  const name = command.subcommand.text;
  const operands = operandsOf(command);
  const count = /^(?:list|show)$/.test(operands[0]?.text ?? "") ? 1 : OPERAND_COUNTS.get(name);
  if (count === undefined || (name === "providers" && /^(?:lock|mirror|schema)$/.test(operands[0]?.text ?? "")))
    return undefined;
  return operands.slice(count).find((word) => {
    const text = unquoted(word);
    if (text.startsWith("$")) return FOLDER_VARIABLE.test(text) || (name !== "apply" && /^\S+\/\S*$/.test(text));
    // These two also take a plan file.
    if (name === "apply" || name === "graph")
      return /(?:^\.\.?|\/)$/.test(text) || origin.isModuleFolder(text) || isUnwritten(text, command);
    return /^[\w./]/.test(text) && !/^(?:true|false)$/.test(text);
  });
}

/** The edits to a command's words that later engines need. `quote` is what may go around an address with brackets. */
export function modernize(command: Command, origin: Origin, quote = "'"): Fix[] {
  const { subcommand, args } = command;
  const name = subcommand.text;
  const options = optionsOf(command);
  const fixes = options.flatMap((option): Fix[] => {
    const harm = `Later engines reject -${option.name} after ${name}.`;
    if (REMOVED_FLAGS.test(option.word.text) || (name === "import" && option.name === "provider"))
      return [{ ...option.whole, harm }];
    if (option.name === "force" && /^(?:apply|destroy)$/.test(name))
      return [
        { ...option.word, text: option.word.text.replace(/--?force/, "-auto-approve").replace(/=true$/, ""), harm },
      ];
    return option.name === "backend-config" ? updateSetting(option, origin) : [];
  });

  const folder = folderOf(command, origin);
  if (folder && isHere(folder)) {
    const { end: start } = args[args.indexOf(folder) - 1] ?? subcommand;
    fixes.push({ start, end: folder.end, text: "", harm: `Later engines take no folder after ${name}.` });
  }
  if (name === "env") fixes.push({ ...subcommand, text: "workspace" });
  const isOnFiles =
    /\b(?:find|xargs)\s/.test(command.lead) ||
    operandsOf(command).some((word) => /^-$|\.tf(?:vars)?$|^\$.*file/i.test(unquoted(word)));
  if (name === "fmt" && origin.is011 && !isOnFiles && !options.some((option) => option.name === "recursive")) {
    const harm = "Later engines' fmt leaves subfolders out, where 0.11's went into them.";
    fixes.push({ ...subcommand, text: "fmt -recursive", harm });
  }
  if (/^(?:un)?taint$/.test(name)) fixes.push(...updateAddress(command, options, quote));
  return fixes;
}

/** A plan file has a suffix or a telling name, or some command beside this one writes it. */
function isUnwritten(name: string, { script }: Command): boolean {
  return !/[^./]\.|plan|out/i.test(name) && !new RegExp(`-out[= ]["']?${RegExp.escape(name)}(?![\\w-])`).test(script);
}

function isHere(folder: Word): boolean {
  return /^\.\/?$/.test(unquoted(folder));
}

function updateSetting({ value = "", last }: Option, origin: Origin): Fix[] {
  const [, name = "", setting = ""] = /^(\w+)=(.*)$/s.exec(value) ?? [];
  const successor = Object.hasOwn(RENAMED_SETTINGS, name) && RENAMED_SETTINGS[name];
  if (successor) {
    const harm = `Later engines reject the backend setting ${name}.`;
    return [{ ...last, text: last.text.replace(`${name}=`, `${successor}=`), harm }];
  }
  if (name !== "key" || !origin.isBefore013 || origin.hasOtherBackend) return [];
  const clean = setting.includes("$") ? setting.replace(/\/(?:\.?\/)+/g, "/").replace(/^\.\//, "") : cleanKey(setting);
  const harm =
    "Later engines do not clean ./ and // out of a key, so they find no state, and plan to create everything.";
  return clean === setting ? [] : [{ ...last, text: last.text.replace(setting, () => clean), harm }];
}

/** 0.11's taint took `-module=a.b x.y.0` for `module.a.module.b.x.y[0]`. */
function updateAddress(command: Command, options: readonly Option[], quote: string): Fix[] {
  const [address] = operandsOf(command);
  const module = options.find(({ name }) => name === "module");
  const path = module?.value?.split(".") ?? [];
  if (!address || path.some((step) => !/^[\w-]+$/.test(step))) return [];
  const indexed = address.text.replace(/^(["']?[\w-]+\.[\w-]+)\.(\d+|\$\{?\w+\}?)(["']?)$/, "$1[$2]$3");
  const prefix = path.filter((step, index) => index > 0 || step !== "root").map((step) => `module.${step}.`);
  if (indexed === address.text && !module) return [];
  const text = indexed.replace(/^["']?/, (opening) => opening + prefix.join(""));
  const needsQuotes = /^[^"'$]*\]$/.test(text) && !command.lead.includes(quote);
  const harm = `Later engines' ${command.subcommand.text} takes a whole address, with an index in brackets.`;
  return [...(module ? [module.whole] : []), { ...address, text: needsQuotes ? quote + text + quote : text, harm }];
}

/** What no edit of its words can put right. */
export function problemOf(command: Command, origin: Origin): Advice | undefined {
  const name = command.subcommand.text;
  const options = optionsOf(command);
  const has = (option: string): boolean => options.some((each) => each.name === option);
  const passes = (setting: RegExp): boolean =>
    options.some((each) => each.name === "backend-config" && setting.test(each.value ?? ""));
  if (/^(?:push|0\.1)/.test(name))
    return { message: `Later engines have no ${name} command.`, remedy: "Remove this step." };
  const folder = folderOf(command, origin);
  if (folder && !isHere(folder)) {
    return {
      message: `Later engines take no folder after ${name}.`,
      remedy: "Use -chdir. It also looks in that folder for a local state and for variable files, so move those.",
    };
  }
  if (has("module") && (name === "output" || updateAddress(command, options, "").length === 0))
    return {
      message: `Later engines have no -module option for ${name}.`,
      remedy: "Give a full address, or a root output.",
    };
  if (passes(/^(?:role_arn|session_name|external_id|assume_role_\w+)=/)) {
    return {
      message: "This passes a backend setting that has moved into assume_role, where the command line cannot reach it.",
      remedy: "Put assume_role = { role_arn = … } and the rest in a file, and give that to -backend-config.",
    };
  }
  if (!origin.hasOtherBackend && passes(/^(?:\w+_)?endpoint=(?!\w+:\/\/|\$)/)) {
    return {
      message: "Later engines need a whole URL in an s3 backend's endpoint.",
      remedy:
        "Put https:// before it. A store other than AWS may also need skip_requesting_account_id and skip_s3_checksum.",
    };
  }
  return name === "output" && origin.isBefore013 && !has("raw") ? problemOfOutput(command, has("json")) : undefined;
}

function problemOfOutput(command: Command, isJson: boolean): Advice | undefined {
  const { lead, rest } = command;
  if (isJson) {
    if (operandsOf(command).length === 0 || !/\.value\b/.test(rest)) return undefined;
    return {
      message: "Since 0.12, output -json NAME prints the value alone, so .value finds nothing.",
      remedy: "Drop .value from the filter.",
    };
  }
  const isCaptured = /(?:\$\(|`)[^)`]*$/.test(lead);
  if (!isCaptured && !/^\s*(?:\|(?!\|)|>)/.test(rest)) return undefined;
  return {
    message:
      "Later engines print an output as code: a string gets quotes and a list brackets, so what reads this gets other text.",
    remedy: "Use output -raw NAME for a string (it adds no line end), and output -json for anything else.",
  };
}
