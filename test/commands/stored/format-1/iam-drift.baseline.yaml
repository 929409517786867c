# Findings that iam-drift accepts while they stay as they are. Delete an entry to see it again.

formatVersion: 1
accepted:
  - id: c755dd5fd100d789
    pin: 3503a7f934fd222b
    severity: medium
    finding: user legacy exists, but nothing declares it
    reason: Predates Terraform
    expires: 2999-12-31
