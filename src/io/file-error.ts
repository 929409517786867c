import { IamDriftError } from "../model/error.ts";
import { systemCode } from "./error-code.ts";

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EISDIR: "it is a folder",
  ENOTDIR: "part of the path is not a folder",
  EEXIST: "part of the path is not a folder",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "the name is too long",
  EPIPE: "the pipe is closed",
};

export function fileError(verb: "read" | "write", path: string, error: unknown): IamDriftError {
  if (error instanceof IamDriftError) return error;
  const code = systemCode(error) ?? "unknown error";
  return new IamDriftError("file", `Cannot ${verb} ${path}: ${CAUSES[code] ?? code}.`);
}

export function isAbsent(error: unknown): boolean {
  const code = systemCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

export function checkSize(path: string, bytes: number, limit: number): void {
  if (bytes > limit)
    throw new IamDriftError("file", `Cannot read ${path}: it is over the ${limit / 2 ** 20} MB limit.`);
}
