users = {
  ana   = { email = "ana@example.com" }
  bo    = { email = "bo@example.com", path = "/operations/" }
  chidi = { email = "chidi@example.com" }
  dara  = { email = "dara@example.com" }
}

memberships = {
  ana   = ["developers", "on-call"]
  bo    = ["on-call"]
  chidi = ["developers"]
}
