import { backendsIn, defineTransform, eraOf, floorOf, updateS3Settings } from "../../src/edit/index.ts";
import { backendFiles } from "./backend-files.ts";

export default defineTransform({
  id: "s3-backend",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Write the s3 backend's key, role and endpoints as 1.6 and later take them, with what other stores need.",
  why: "Terraform has removed role_arn, and both engines deprecate the flat endpoints. Their newer AWS client takes a key with ./ or // literally, needs a scheme in an endpoint, and makes calls that an S3-compatible store may refuse.",
  example: {
    before:
      'terraform {\n  backend "s3" {\n    bucket   = "states"\n    key      = "app"\n    endpoint = "storage.yandexcloud.net"\n  }\n}\n',
    after:
      'terraform {\n  backend "s3" {\n    bucket = "states"\n    key    = "app"\n    endpoints = {\n      s3 = "https://storage.yandexcloud.net"\n    }\n\n    skip_requesting_account_id = true\n    skip_s3_checksum           = true\n  }\n}\n',
  },

  visit: {
    declaration(declaration, context) {
      for (const { type, settings } of backendsIn(declaration)) {
        if (type === "s3" && settings)
          updateS3Settings(settings, eraOf(context.module, context.analysis.workspace.repository), context);
      }
    },

    completedRun(completed, context) {
      for (const { type, settings, era, roots, blocks, guard } of backendFiles(completed, context.analysis)) {
        // Modern code may stay on a Terraform before 1.6, which has only the old forms.
        const staysOld = era !== "from 1.6" && roots.some((root) => floorOf(root, context.target) !== "1.6");
        if (type === "s3" && !staysOld) updateS3Settings(settings, era, guard(context), blocks);
      }
    },
  },
});
