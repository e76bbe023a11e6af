const SETTINGS = /^[ \t\uFEFF]*terragrunt\s*(?:=\s*)?\{/m;

/** Up to 0.18, Terragrunt kept its own settings in a variable file. Gives the offset at which they start. */
export function terragruntSettingsIn(text: string | undefined): number | undefined {
  const match = SETTINGS.exec(text ?? "");
  return match ? match.index + match[0].indexOf("terragrunt") : undefined;
}
