import {
  type Code,
  code,
  declarationAround,
  defineTransform,
  type Edit,
  escapeMarkers,
  escapeQuoted,
  type Fragment,
  type Heredoc,
  heredocLines,
  insert,
  isLiteralContext,
  joinCode,
  legacyIndent,
  loneInterpolation,
  modernIndentWidth,
  replace,
  rewrite,
  span,
  type TemplateNode,
  untrimmedTail,
} from "../../src/edit/index.ts";

/** Arguments whose provider compares them as JSON, so that the white space in them does not show. */
const JSON_DOCUMENTS: ReadonlySet<string> = new Set(
  `aws_iam_role.assume_role_policy aws_iam_policy.policy aws_iam_role_policy.policy aws_iam_user_policy.policy
  aws_s3_bucket.policy aws_s3_bucket_policy.policy aws_sqs_queue.policy aws_sqs_queue_policy.policy aws_sns_topic.policy
  aws_sns_topic_policy.policy aws_kms_key.policy aws_ecr_repository_policy.policy aws_ecr_lifecycle_policy.policy
  aws_elasticsearch_domain.access_policies aws_elasticsearch_domain_policy.access_policies
  aws_ecs_task_definition.container_definitions aws_cloudwatch_event_rule.event_pattern
  aws_cloudwatch_dashboard.dashboard_body`.split(/\s+/),
);

/** Up to this many lines read well enough as one quoted string. */
const FEW_LINES = 3;

export default defineTransform({
  id: "heredocs",
  kind: "required",
  summary: "Keep each heredoc's exact text.",
  why: "0.11 kept the indent of the closing marker, trimmed `<<-` by that indent, dropped carriage returns, and let the marker end any line. A changed space in user data replaces the machine.",
  example: {
    before: "locals {\n  config = <<-END\n    port: 80\n  END\n}\n",
    after: "locals {\n  config = <<END\n  port: 80\n  END\n}\n",
  },

  visit: {
    template(template, { change }) {
      const { heredoc, file } = template;
      if (!heredoc || !template.isLegacy) return;
      const lines = heredocLines(file.text, heredoc);
      const closingIndent = lines.at(-1) ?? "";
      const indent = legacyIndent(lines, heredoc);
      // What 0.11 kept of the last line, which later engines drop or do not accept.
      const trimmedTail = indent === undefined ? untrimmedTail(closingIndent) : "";
      const tail = heredoc.isIndented ? trimmedTail : closingIndent;
      const body = file.slice(heredoc.body);
      const hasReturns = body.includes("\r");
      const keepsText = !hasReturns && tail === "" && trimsAlike(template, heredoc, indent?.length ?? 0);

      let edits: Edit[];
      if (closingIndent.trim() === "" && (keepsText || (ignoresSpace(template) && !/\r(?!\n)/.test(body))))
        edits = [...escapeInPlace(template), ...fixMarker(template, heredoc, lines, false)];
      else if (hasReturns || (tail !== "" && lines.length <= FEW_LINES))
        edits = [rewrite(template, asQuoted(template, lines.length))];
      else
        edits = [...writeValue(template, heredoc, tail, closingIndent), ...fixMarker(template, heredoc, lines, true)];
      const meaning = "0.11 read this heredoc's indent, line ends or dollar signs differently from later engines.";
      change(template, edits, { meaning, isRepeatable: true });
    },
  },
});

function ignoresSpace(template: TemplateNode): boolean {
  const { parent } = template;
  return (
    parent?.kind === "entry" &&
    (JSON_DOCUMENTS.has(`${declarationAround(parent)?.type}.${parent.name}`) || isDescription(template))
  );
}

/** Of a variable or an output, and so only documentation. */
function isDescription({ parent }: TemplateNode): boolean {
  const kind = parent && declarationAround(parent)?.kind;
  return (
    parent?.kind === "entry" &&
    parent.name === "description" &&
    (kind === "variable" || kind === "output") &&
    parent.parent?.parent?.parent === parent.file.body
  );
}

function trimsAlike({ file, parts }: TemplateNode, heredoc: Heredoc, legacyWidth: number): boolean {
  const lines = parts
    .map((part) => (part.kind === "text" ? file.slice(part) : "x"))
    .join("")
    .split("\n")
    .slice(0, -1);
  // Later engines leave a line of only spaces as it is.
  return (
    modernIndentWidth(lines, heredoc) === legacyWidth &&
    (legacyWidth === 0 || lines.every((line) => line.trim() !== ""))
  );
}

function escapeInPlace(template: TemplateNode): Edit[] {
  const { file, parts } = template;
  return parts.flatMap((part, index) => {
    const written = file.slice(part);
    if (part.kind !== "text" || !/\$\$|[$%]\{/.test(written)) return [];
    const text = isLiteralContext(template) || isDescription(template) ? written : written.replaceAll("$$", "$$");
    const escaped = escapeMarkers(text, index < parts.length - 1);
    return escaped === written ? [] : [replace({ file, ...part }, escaped)];
  });
}

/** Writes out the text as 0.11 had it. A strip marker takes away the line break that the closing marker now needs. */
function writeValue({ file, parts }: TemplateNode, heredoc: Heredoc, tail: string, closingIndent: string): Edit[] {
  const isSpace = tail.trim() === "";
  const lastLine = closingIndent.trim() === "" ? closingIndent : "";
  const ending = tail === "" ? lastLine : `\${"${isSpace ? escapeQuoted(tail) : ""}"~}\n${lastLine}`;
  const edits = parts.flatMap((part, index) => {
    if (part.kind !== "text") return [];
    const isLast = index === parts.length - 1;
    const text = isLast && isSpace ? part.value.slice(0, part.value.length - tail.length) : part.value;
    return [replace({ file, ...part }, escapeMarkers(text, !isLast || tail !== "") + (isLast ? ending : ""))];
  });
  return parts.at(-1)?.kind === "text" ? edits : [...edits, insert(file, heredoc.body.end, ending)];
}

function fixMarker(
  { file, start, end }: TemplateNode,
  heredoc: Heredoc,
  lines: readonly string[],
  dropsDash: boolean,
): Edit[] {
  const taken = new Set(lines.slice(0, -1).map((line) => line.trim()));
  let { marker } = heredoc;
  while (/^\d/.test(marker) || taken.has(marker)) marker = `END_${marker}`;
  const opener = span(file, start, start + (heredoc.isIndented ? 3 : 2) + heredoc.marker.length);
  const newOpener = `<<${heredoc.isIndented && !dropsDash ? "-" : ""}${marker}`;
  return [
    ...(newOpener === file.slice(opener) ? [] : [replace(opener, newOpener)]),
    ...(marker !== heredoc.marker ? [replace(span(file, heredoc.body.end, end), marker)] : []),
  ];
}

/** One string, or for a long text one for each line. Either means the same whatever the file's line ends are. */
function asQuoted(template: TemplateNode, lineCount: number): Code {
  const { parts } = template;
  const lone = loneInterpolation(template);
  if (lone) return code`${lone}`;
  const isSplit = lineCount > FEW_LINES && !isLiteralContext(template) && !isDescription(template);
  const pieces = parts.map((part, index): Fragment => {
    if (part.kind !== "text") return code`\${${part.expression ?? ""}}`;
    const lines = isSplit ? part.value.split("\n") : [part.value];
    return lines
      .map((line, at) => escapeQuoted(line, at === lines.length - 1 && index < parts.length - 1))
      .join('",\n"');
  });
  return isSplit ? code`join("\\n", [\n"${joinCode(pieces)}",\n])` : code`"${joinCode(pieces)}"`;
}
