variable "contractors" {
  type = list(string)
}

variable "employees" {
  type = list(string)
}

# Keyed by position: removing one name renames every user after it.
resource "aws_iam_user" "contractor" {
  count = length(var.contractors)

  name = var.contractors[count.index]
}

# Keyed by name: removing one name removes that user alone.
resource "aws_iam_user" "employee" {
  for_each = toset(var.employees)

  name = each.key
}
