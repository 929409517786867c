export interface AssumedRole {
  readonly roleArn: string;
  readonly externalId?: string | undefined;
  readonly sessionName?: string | undefined;
}

/** How to reach one account. It has no room for a key or an endpoint: those come from the environment alone. */
export interface AwsConnection {
  readonly profile?: string | undefined;
  readonly region?: string | undefined;
  /** Assumed in order, each with the credentials of the one before. */
  readonly assumeRoles: readonly AssumedRole[];
}
