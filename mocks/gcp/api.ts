import type { Pager, Reply } from "../server.ts";
import type { GcpCloud, Project } from "./cloud.ts";

export interface ApiRequest {
  readonly cloud: GcpCloud;
  /** The resource that the path names, as the caller spelled it. */
  readonly target: string;
  readonly params: Readonly<Record<string, string>>;
  readonly body: unknown;
  readonly pager: Pager;
  /** The error for a resource that the caller may not see, which GCP also gives for many absent ones. */
  readonly denial: GcpError;
}

export interface Route {
  readonly method: string;
  /** Its first group is the target. */
  readonly path: RegExp;
  readonly permission: string;
  /** A string is sent as it is; anything else as JSON. */
  readonly answer: (request: ApiRequest) => object | string;
}

export function route(method: string, path: string, permission: string, answer: Route["answer"]): Route {
  return { method, path: new RegExp(`^${path}$`), permission, answer };
}

/** An error that the caller is sent. */
export class GcpError extends Error {
  readonly code: number;
  readonly status: string;
  readonly reason: string | undefined;
  readonly metadata: Readonly<Record<string, string>>;

  constructor(code: number, status: string, message: string, reason?: string, metadata: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.reason = reason;
    this.metadata = metadata;
  }

  reply(): Reply {
    const { code, status, message, reason, metadata } = this;
    const info = { "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "googleapis.com", metadata };
    const error = { code, message, status, details: reason === undefined ? undefined : [info] };
    return { status: code, type: "application/json", body: JSON.stringify({ error }) };
  }
}

export function notFound(message: string): GcpError {
  return new GcpError(404, "NOT_FOUND", message);
}

export function findProject(cloud: GcpCloud, idOrNumber: string): Project | undefined {
  return cloud.projects.get(idOrNumber) ?? [...cloud.projects.values()].find(({ number }) => number === idOrNumber);
}

/** The project that the target is in. */
export function projectOf({ cloud, target, denial }: ApiRequest): Project {
  const project = findProject(cloud, target.split("/")[1] ?? "");
  if (!project) throw denial;
  return project;
}

/** The project, folder or organization that the target is in, under its canonical name. */
export function containerOf(request: ApiRequest): string {
  const [kind, id] = request.target.split("/");
  if (kind === "projects") return projectOf(request).name;
  if (!request.cloud.policies.has(`${kind}/${id}`)) throw request.denial;
  return `${kind}/${id}`;
}

/** One page of a list. As in GCP, an empty list is left out of the reply. */
export function listReply(
  { pager, params }: ApiRequest,
  field: string,
  all: readonly object[],
  size: { readonly usual: number; readonly most: number },
): object {
  const asked = Number(params.pageSize ?? params.maxResults) || size.usual;
  const { items, next } = pager(all, params.pageToken, Math.min(asked, size.most));
  return { [field]: items.length > 0 ? items : undefined, nextPageToken: next };
}

/** The fields that a PATCH sets: those in its mask, where an absent value clears the field, or else all that it sent. */
export function patchOf<Fields extends object>(fields: Fields, mask: string | undefined): Partial<Fields> {
  if (!mask) return fields;
  const names = mask.split(",").map((name) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()));
  return Object.fromEntries(names.map((name) => [name, fields[name as keyof Fields]])) as Partial<Fields>;
}
