/** Every function that 0.11.14 has. A call to any other shows that the code is newer. */
export const LEGACY_FUNCTIONS: ReadonlySet<string> = new Set(
  `abs base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt ceil chomp chunklist cidrhost
  cidrnetmask cidrsubnet coalesce coalescelist compact concat contains dirname distinct element file filebase64sha256
  filebase64sha512 filemd5 filesha1 filesha256 filesha512 flatten floor format formatlist indent index join jsonencode
  keys length list log lookup lower map matchkeys max md5 merge min pathexpand pow replace rsadecrypt sha1 sha256
  sha512 signum slice sort split substr timeadd timestamp title transpose trimspace upper urlencode uuid values
  zipmap __builtin_BoolToString __builtin_FloatToInt __builtin_FloatToString __builtin_IntToFloat __builtin_IntToString
  __builtin_StringToBool __builtin_StringToFloat __builtin_StringToInt`.split(/\s+/),
);

/** Names that 0.11 cannot resolve: `each.key`, and a key read from a variable with a dot. */
export const MODERN_REFERENCE: RegExp = /^(?:each(?:\.|$)|(?:var|local)\.[^.]+\.)/;
