// Views of git's objects and refs.
import type { Rule } from "../../scenario.ts";
import type { Person } from "../git_formats.ts";
import { loginByEmail } from "../people.ts";
import { rulesetsOn } from "../rules.ts";
import { protectionOf, pullsOf, repoUrl, timestamp } from "../state.ts";
import { rollupView, suiteConnection } from "./checks.ts";
import { connection } from "./connection.ts";
import { pullConnection } from "./lists.ts";
import type { Context, View } from "./view.ts";
import { actorView } from "./writing.ts";

/** GitHub cuts a blob's text at this size. */
const TEXT_LIMIT = 512_000;

export function refView(context: Context, name: string, sha?: string, prefix = "refs/heads/"): View | null {
  if (!sha) return null;
  const { hub } = context, isBranch = prefix === "refs/heads/";
  const protection = isBranch ? protectionOf(hub, name) : undefined;
  const rule = protection && {
    pattern: name,
    blocksCreations: false,
    requiresConversationResolution: false,
    allowsDeletions: false,
    allowsForcePushes: false,
    requiresApprovingReviews: Boolean(protection.reviews),
    requiredApprovingReviewCount: protection.reviews ?? 0,
    requiresStatusChecks: Boolean(protection.checks?.length),
    requiresStrictStatusChecks: protection.strict ?? false,
    requiredStatusCheckContexts: protection.checks ?? [],
    requiresLinearHistory: false,
    requiresSignatures: false,
  };
  return {
    __typename: "Ref",
    id: `REF_${prefix}${name}`,
    name,
    prefix,
    target: () => isBranch ? commitView(context, sha) : objectView(context, sha),
    branchProtectionRule: rule,
    refUpdateRule: rule,
    rules: connection(() => isBranch ? rulesetsOn(hub, name) : [], ruleView),
    associatedPullRequests: pullConnection(context, () => pullsOf(hub).filter((p) => !p.fork && p.head === name)),
  };
}

/** GraphQL has REST's names in camelCase, and a type of parameters for each type of rule. */
function ruleView({ type, parameters }: Rule): View {
  const camel = (name: string) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
  const fields = Object.fromEntries(Object.entries(parameters ?? {}).map(([name, value]) => [camel(name), value]));
  const defaults = { negate: false, operator: "regex", requiredReviewThreadResolution: false };
  return {
    type: type.toUpperCase(),
    parameters: parameters && { __typename: camel(`_${type}_parameters`), ...defaults, ...fields },
  };
}

export function objectView(context: Context, oid: string): View | null {
  const { git } = context.hub;
  const common = { id: `O_${oid}`, oid, abbreviatedOid: oid.slice(0, 7) };
  switch (git.typeOf(oid)) {
    case "commit":
      return commitView(context, oid);
    case "tag":
      return { ...common, __typename: "Tag", target: () => objectView(context, git.resolve(`${oid}^{}`)!) };
    case "tree":
      return { ...common, __typename: "Tree", entries: () => treeEntries(context, oid) };
    case "blob":
      return { ...common, ...blobView(git.blob(oid)) };
    default:
      return null;
  }
}

function blobView(bytes: Uint8Array): View {
  const isBinary = bytes.subarray(0, 8000).includes(0);
  const text = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, TEXT_LIMIT));
  const isTruncated = !isBinary && bytes.length > TEXT_LIMIT;
  return { __typename: "Blob", byteSize: bytes.length, isBinary, isTruncated, text: isBinary ? null : text };
}

function treeEntries(context: Context, tree: string): View[] {
  const { git } = context.hub;
  return git.children(tree).map(({ path, type, oid, mode }) => ({
    name: path,
    type,
    oid,
    mode,
    size: () => type === "blob" ? git.blob(oid).length : 0,
    object: () => objectView(context, oid),
  }));
}

function personView(context: Context, { name, email, time }: Person): View {
  const login = loginByEmail(email);
  return { name, email, date: timestamp(time), user: login && actorView(context, login) };
}

export function commitView(context: Context, oid: string): View {
  const { hub } = context, commit = () => hub.git.commit(oid);
  return {
    __typename: "Commit",
    id: `C_${oid}`,
    oid,
    abbreviatedOid: oid.slice(0, 7),
    url: `${repoUrl(hub)}/commit/${oid}`,
    message: () => commit().message,
    messageHeadline: () => commit().subject,
    messageBody: () => commit().body,
    authoredDate: () => timestamp(commit().author.time),
    committedDate: () => timestamp(commit().committer.time),
    author: () => personView(context, commit().author),
    authors: connection(() => [commit().author], (person) => personView(context, person)),
    committer: () => personView(context, commit().committer),
    parents: connection(() => commit().parents, (sha) => commitView(context, sha)),
    changedFilesIfAvailable: () => hub.git.changes(commit().parents[0] ?? oid, oid).length,
    tree: () => objectView(context, commit().tree),
    signature: () => commit().isSigned ? { __typename: "SshSignature", isValid: true } : null,
    checkSuites: suiteConnection(context, oid),
    statusCheckRollup: () => rollupView(context, oid),
  };
}
