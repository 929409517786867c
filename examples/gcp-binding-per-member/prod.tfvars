project = "acme-prod"

deployers = [
  "user:ana@example.com",
  "user:bo@example.com",
]
