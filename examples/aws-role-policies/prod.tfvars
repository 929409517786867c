service_roles = {
  api = [
    "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess",
    "arn:aws:iam::aws:policy/CloudWatchReadOnlyAccess",
  ]
  worker = ["arn:aws:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole"]
}

reporting_roles = {
  finance = [
    "arn:aws:iam::aws:policy/job-function/Billing",
    "arn:aws:iam::aws:policy/job-function/ViewOnlyAccess",
  ]
}
