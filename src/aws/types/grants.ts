import type {
  ClaimSpec,
  Effects,
  GrantList,
  GrantPatternSpec,
  GrantSpec,
  ResourceType,
} from "../../model/resource-type.ts";
import { asText, type Text, textsOf } from "../../model/text.ts";
import type { Resource } from "../../terraform/schema.ts";
import type { Value } from "../../terraform/value.ts";
import type { AwsFacts } from "../facts.ts";
import { DOCUMENT } from "../policy/compare.ts";
import {
  GENERATED_NAME,
  nameIn,
  ownName,
  type Principal,
  PRINCIPALS,
  TEXT,
  TEXTS,
  validName,
  validPolicyArn,
} from "./arguments.ts";

function membership(scope: Text, user: Text, group: Text): GrantSpec {
  return { type: "aws-membership", scope, holderType: "user", holder: user, held: group };
}

export function attachment(scope: Text, holderType: Principal, holder: Text, arn: Text): GrantSpec {
  return { type: "aws-attachment", scope, holderType, holder, held: validPolicyArn(arn) };
}

export function inlinePolicy(
  scope: Text,
  holderType: Principal,
  holder: Text,
  name: Text,
  document?: Value,
): GrantSpec {
  const attributes = document && { policy: { rule: DOCUMENT, value: document } };
  return { type: "aws-inline-policy", scope, holderType, holder, held: name, attributes };
}

function listIn(resource: Resource, argument: string, grantOf: (element: Text) => GrantSpec): GrantList {
  return { argument, grants: textsOf(resource.argument(argument), argument).map(grantOf) };
}

/** Creating it only adds; the next apply strips outsiders, and destroying it removes everyone. */
const delayedClaim = (pattern: GrantPatternSpec): ClaimSpec => ({
  pattern,
  stripsOnCreate: false,
  clearsOnDestroy: true,
});

/** It strips at once, and destroying it changes nothing. */
function exclusive(list: GrantList, pattern: GrantPatternSpec): Effects {
  return { lists: [{ ...list, lingers: true, claim: { pattern, stripsOnCreate: true, clearsOnDestroy: false } }] };
}

function userGroupMembership(facts: AwsFacts): ResourceType {
  return {
    name: "aws_iam_user_group_membership",
    cloud: "aws",
    declares: "A user's place in the listed groups",
    schema: { arguments: { user: TEXT, groups: TEXTS } },
    effects(resource: Resource): Effects {
      const [scope, user] = [facts.account(resource.provider), nameIn(resource, "user", "user")];
      return {
        lists: [
          listIn(resource, "groups", (group: Text): GrantSpec => membership(scope, user, validName(group, "group"))),
        ],
      };
    },
  };
}

function groupMembership(facts: AwsFacts): ResourceType {
  return {
    name: "aws_iam_group_membership",
    cloud: "aws",
    declares: "The listed users' place in a group",
    owns: "The group's users",
    additiveType: "aws_iam_user_group_membership",
    schema: { arguments: { name: TEXT, group: TEXT, users: TEXTS } },
    effects(resource: Resource): Effects {
      const [scope, group] = [facts.account(resource.provider), nameIn(resource, "group", "group")];
      const list = listIn(resource, "users", (user: Text): GrantSpec =>
        membership(scope, validName(user, "user"), group),
      );
      return { lists: [{ ...list, claim: delayedClaim({ type: "aws-membership", scope, held: group }) }] };
    },
  };
}

function policyAttachment(facts: AwsFacts): ResourceType {
  return {
    name: "aws_iam_policy_attachment",
    cloud: "aws",
    declares: "A policy's attachments to the listed users, groups and roles",
    owns: "Every attachment of the policy in the account, also of the lists that are left out",
    additiveType: "aws_iam_user_policy_attachment, aws_iam_group_policy_attachment or aws_iam_role_policy_attachment",
    schema: { arguments: { name: TEXT, policy_arn: TEXT, users: TEXTS, groups: TEXTS, roles: TEXTS } },
    effects(resource: Resource): Effects {
      const scope = facts.account(resource.provider);
      const arn = validPolicyArn(asText(resource.argument("policy_arn"), "policy_arn"));
      const listOf = (holderType: Principal): GrantList => ({
        ...listIn(resource, `${holderType}s`, (name: Text): GrantSpec =>
          attachment(scope, holderType, validName(name, holderType), arn),
        ),
        claim: delayedClaim({ type: "aws-attachment", scope, holderType, held: arn }),
      });
      return { lists: PRINCIPALS.map(listOf) };
    },
  };
}

function typesOf(principal: Principal, facts: AwsFacts): readonly ResourceType[] {
  const holderIn = (resource: Resource, argument: string): [scope: Text, holder: Text] => [
    facts.account(resource.provider),
    nameIn(resource, argument, principal),
  ];
  const nameArgument = `${principal}_name`;
  return [
    {
      name: `aws_iam_${principal}_policy`,
      cloud: "aws",
      declares: `One inline policy of a ${principal}`,
      schema: { arguments: { ...GENERATED_NAME, [principal]: TEXT, policy: TEXT } },
      effects(resource: Resource): Effects {
        const [scope, holder] = holderIn(resource, principal);
        return {
          lists: [
            {
              grants: [
                inlinePolicy(scope, principal, holder, ownName(resource, "policy"), resource.argument("policy")),
              ],
            },
          ],
        };
      },
    },
    {
      name: `aws_iam_${principal}_policy_attachment`,
      cloud: "aws",
      declares: `One attachment to a ${principal}`,
      schema: { arguments: { [principal]: TEXT, policy_arn: TEXT } },
      effects(resource: Resource): Effects {
        const [scope, holder] = holderIn(resource, principal);
        return {
          lists: [
            { grants: [attachment(scope, principal, holder, asText(resource.argument("policy_arn"), "policy_arn"))] },
          ],
        };
      },
    },
    {
      name: `aws_iam_${principal}_policies_exclusive`,
      cloud: "aws",
      declares: `The names of a ${principal}'s inline policies`,
      owns: `The ${principal}'s inline policies`,
      schema: { arguments: { [nameArgument]: TEXT, policy_names: TEXTS } },
      effects(resource: Resource): Effects {
        const [scope, holder] = holderIn(resource, nameArgument);
        const list = listIn(resource, "policy_names", (name: Text): GrantSpec =>
          inlinePolicy(scope, principal, holder, validName(name, "policy")),
        );
        return exclusive(list, { type: "aws-inline-policy", scope, holderType: principal, holder });
      },
    },
    {
      name: `aws_iam_${principal}_policy_attachments_exclusive`,
      cloud: "aws",
      declares: `The listed attachments to a ${principal}`,
      owns: `The ${principal}'s attachments`,
      schema: { arguments: { [nameArgument]: TEXT, policy_arns: TEXTS } },
      effects(resource: Resource): Effects {
        const [scope, holder] = holderIn(resource, nameArgument);
        const list = listIn(resource, "policy_arns", (arn: Text): GrantSpec =>
          attachment(scope, principal, holder, arn),
        );
        return exclusive(list, { type: "aws-attachment", scope, holderType: principal, holder });
      },
    },
  ];
}

export function grantTypes(facts: AwsFacts): readonly ResourceType[] {
  const byPrincipal = PRINCIPALS.flatMap((principal: Principal): readonly ResourceType[] => typesOf(principal, facts));
  return [userGroupMembership(facts), groupMembership(facts), policyAttachment(facts), ...byPrincipal];
}
