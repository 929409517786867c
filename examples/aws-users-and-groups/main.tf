variable "users" {
  type = map(object({
    email = string
    path  = optional(string, "/")
  }))
}

variable "memberships" {
  description = "The groups of each user. The groups themselves are managed elsewhere."
  type        = map(set(string))
}

resource "aws_iam_user" "person" {
  for_each = var.users

  name = each.key
  path = each.value.path
  tags = { Email = each.value.email }
}

resource "aws_iam_user_group_membership" "person" {
  for_each = var.memberships

  user   = aws_iam_user.person[each.key].name
  groups = each.value
}
