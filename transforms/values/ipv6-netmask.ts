import { defineTransform } from "../../src/edit/index.ts";

export default defineTransform({
  id: "ipv6-netmask",
  kind: "required",
  summary: "Ask about a `cidrnetmask` of an IPv6 range.",
  why: "Terraform 1.x and OpenTofu reject it, and have nothing in its place.",
  example: {
    before: 'locals {\n  mask = "${cidrnetmask("fd00::/64")}"\n}\n',
    after: 'locals {\n  mask = cidrnetmask("fd00::/64")\n}\n',
  },

  visit: {
    call(call, { review, analysis }) {
      const [range] = call.args;
      if (call.name.text !== "cidrnetmask" || !range) return;
      const isIpv6 =
        /ipv6/.test(call.file.slice(range)) || analysis.before.of(range).texts.some((text) => text.includes(":"));
      if (!isIpv6) return;
      review(call, {
        message: `Terraform 1.x and OpenTofu reject cidrnetmask() of an IPv6 range, so ${analysis.flow.describeSink(call) ?? "this"} fails there.`,
        remedy: 'Write the mask out, or use the prefix length: split("/", range)[1].',
      });
    },
  },
});
