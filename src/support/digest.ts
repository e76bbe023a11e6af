/** Loading node:crypto takes 5 ms, and most runs need none of it. */
export function hashOf(
  algorithm: "sha1" | "sha256",
  data: string | Buffer,
  encoding: "hex" | "base64" | "base64url",
): string {
  return process.getBuiltinModule("node:crypto").hash(algorithm, data, encoding);
}
