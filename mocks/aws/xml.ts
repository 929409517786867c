import type { Reply } from "../server.ts";

export type XmlValue = string | number | boolean | undefined | readonly XmlValue[] | XmlFields;
export interface XmlFields {
  readonly [name: string]: XmlValue;
}

/** An error that the caller is sent, in the format of the service that was called. */
export class AwsError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

const ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#xD;" };

/** Lists are `member` elements, as in the query protocol. Undefined fields are left out. */
export function toXml(value: XmlValue): string {
  if (typeof value !== "object") return String(value).replace(/[&<>\r]/g, (character) => ESCAPES[character] ?? "");
  const children: [string, XmlValue][] = Array.isArray(value)
    ? value.map((member: XmlValue) => ["member", member])
    : Object.entries(value);
  return children.map(([name, child]) => (child === undefined ? "" : `<${name}>${toXml(child)}</${name}>`)).join("");
}

export function xmlReply(status: number, body: string): Reply {
  return { status, type: "text/xml", body };
}

export function queryResult(action: string, result: XmlFields): Reply {
  const response = { [`${action}Result`]: result, ResponseMetadata: { RequestId: "mock" } };
  return xmlReply(200, toXml({ [`${action}Response`]: response }));
}

export function queryError({ status, code, message }: AwsError): Reply {
  const error = { Type: status < 500 ? "Sender" : "Receiver", Code: code, Message: message };
  return xmlReply(status, toXml({ ErrorResponse: { Error: error, RequestId: "mock" } }));
}
