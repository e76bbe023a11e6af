# tflift follows values across files, so each hook runs once on the repository, never on batches of files.
- id: tflift-check
  name: tflift --check
  description: Fail while Terraform 0.11 code is left to migrate.
  entry: tflift --check
  language: node
  files: (\.(tf|tofu|tfvars)(\.json)?|(^|/)\.tflift\.json)$
  pass_filenames: false
- id: tflift
  name: tflift --write
  description: Migrate Terraform 0.11 code.
  entry: tflift --write
  language: node
  files: (\.(tf|tofu|tfvars)(\.json)?|(^|/)\.tflift\.json)$
  pass_filenames: false
