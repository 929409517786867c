- id: iam-drift-lint
  name: iam-drift lint
  description: Finds conflicting IAM resources, invalid values and identities keyed by position. Needs no credentials.
  language: node
  entry: iam-drift lint
  files: (\.(tf|tofu|tfvars)(\.json)?|(^|/)iam-drift(\.baseline)?\.yaml)$
  # A root is evaluated as a whole, whichever of its files changed.
  pass_filenames: false
