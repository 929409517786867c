roots:
  - dir: identity
    tfvars: [identity/terraform.tfvars]
    workspace: default
    providers: { aws: { account: "123456789012" } }
    values: { data.terraform_remote_state.org.outputs.admins: admins }
  - dir: project
    state: false
    providers: { google: { project: acme-prod } }
modules:
  terraform-aws-modules/vpc/aws: false
ignore:
  - { match: "ci-*", reason: Owned by the build system, expires: 2999-12-31, critical: true }
