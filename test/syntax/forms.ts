/** The forms that only 0.11 has, or that it reads its own way. test/engines/syntax.test.ts runs them on the engines. */
import { FILE_FORMS } from "./file-forms.ts";
import { VALUE_FORMS } from "./value-forms.ts";

const VARIABLE = 'variable "n" {\n  type    = string\n  default = "3"\n}\n\n';

function around(value, reference) {
  const variable = reference.startsWith('"') ? VARIABLE.replace("string", '"string"') : VARIABLE;
  return `${variable}locals {\n  v = ${value}\n}\n\noutput "o" {\n  value = ${reference}\n}\n`;
}

export const FORMS = [
  ...VALUE_FORMS.map(([name, before, after]) => [name, around(before, '"${local.v}"'), around(after, "local.v")]),
  ...FILE_FORMS,
].map(([name, before, after]) => ({ name, before, after }));

export const withCrlf = (text) => text.replaceAll("\n", "\r\n");
