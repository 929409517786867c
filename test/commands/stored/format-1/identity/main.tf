variable "people" {
  type = map(object({ groups = optional(list(string), []), tags = optional(map(string), {}) }))
}
resource "aws_iam_user" "person" {
  for_each = var.people
  name     = each.key
  tags     = each.value.tags
}
resource "aws_iam_user_group_membership" "person" {
  for_each = var.people
  user     = aws_iam_user.person[each.key].name
  groups   = each.value.groups
}
