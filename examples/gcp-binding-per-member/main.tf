variable "project" {
  type = string
}

variable "deployers" {
  description = "Who may impersonate the deployer account."
  type        = set(string)
}

# The mistake: a binding owns the whole role, so each instance removes the member of every other.
resource "google_service_account_iam_binding" "deployer" {
  for_each = var.deployers

  service_account_id = "projects/${var.project}/serviceAccounts/deployer@${var.project}.iam.gserviceaccount.com"
  role               = "roles/iam.serviceAccountTokenCreator"
  members            = [each.key]
}
