/** The space that `tofu fmt` puts between two neighbours on a line. */
import { OPERAND } from "../syntax/tokens.ts";
import { bracketChange, COMMENT, type Item } from "./lines.ts";

/** `earlier` stands before `left`, and tells a minus sign from a subtraction. */
export function spaceBetween(text: string, earlier: Item | undefined, left: Item, right: Item): string {
  const before = left.symbol;
  const after = right.symbol;
  if (before === COMMENT || after === COMMENT) return after === "," && !right.isTemplatePiece ? "" : " ";
  const opensInterpolation = left.isTemplatePiece && before !== ")";
  const closesInterpolation = right.isTemplatePiece && after !== OPERAND;
  if (opensInterpolation) return after === "{" || /\w/.test(text[left.end - 1] as string) ? " " : "";
  if (closesInterpolation) return before === "}" || text[right.start] === " " ? text.slice(left.end, right.start) : "";

  if (after === "," || after === "..." || after === "." || after === ".*" || after === "[*]" || before === ".")
    return "";
  if (before === ",") return " ";
  if (after === "(" && (before === OPERAND || before === "if" || before === "in")) return before === "in" ? " " : "";
  if (after === "[" && endsOperand(left)) return "";
  if (before === "!" || (before === "-" && !endsOperand(earlier))) return "";
  if (before === "{" || after === "}") return before === "{" && after === "}" ? "" : " ";
  return before === "(" || before === "[" || after === ")" || after === "]" ? "" : " ";
}

function endsOperand(item: Item | undefined): boolean {
  if (!item) return false;
  return item.symbol === OPERAND ? !item.isTemplatePiece : bracketChange(item) < 0 || item.symbol.includes("*]");
}
