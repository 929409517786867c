# Findings that iam-drift accepts while they stay as they are. Delete an entry to see it again.

formatVersion: 1
accepted:
  - id: c755dd5fd100d789
    pin: 7c4cf221e6e3f1ad
    finding: user legacy exists, but nothing declares it
    reason: Predates Terraform
    expires: 2999-12-31
