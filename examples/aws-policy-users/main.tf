variable "policy_users" {
  description = "The users who hold each AWS-managed policy."
  type        = map(list(string))
}

locals {
  attachments = flatten([
    for policy, users in var.policy_users : [
      for user in users : { policy = policy, user = user }
    ]
  ])
}

resource "aws_iam_user_policy_attachment" "direct" {
  for_each = { for pair in local.attachments : "${pair.policy}/${pair.user}" => pair }

  user       = each.value.user
  policy_arn = "arn:aws:iam::aws:policy/${each.value.policy}"
}
