policy_users = {
  ReadOnlyAccess = ["ana", "bo"]
  SecurityAudit  = ["ana", "chidi"]
}
