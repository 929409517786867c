contractors = ["emil", "farah", "goran"]
employees   = ["ana", "bo", "chidi"]
