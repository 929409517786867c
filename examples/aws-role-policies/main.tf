variable "service_roles" {
  description = "The policy ARNs of each role."
  type        = map(list(string))
}

variable "reporting_roles" {
  description = "The policy ARNs of each role."
  type        = map(list(string))
}

# An attachment takes one policy, so the map is flattened into one instance for each pair.
resource "aws_iam_role_policy_attachment" "service" {
  for_each = merge([
    for role, arns in var.service_roles : { for arn in arns : "${role} ${arn}" => { role = role, arn = arn } }
  ]...)

  role       = each.value.role
  policy_arn = each.value.arn
}

# The mistake: this works only until a role has a second policy.
resource "aws_iam_role_policy_attachment" "reporting" {
  for_each = var.reporting_roles

  role       = each.key
  policy_arn = join(",", each.value)
}
