// Views of people, and of what they write.
import { association, canPush, isBot } from "../access.ts";
import { renderedImages } from "../downloads.ts";
import { type Comment, commentUrl, type Label, type Milestone, OWNER, repoUrl, type Writing } from "../state.ts";
import { connection } from "./connection.ts";
import type { Context, View } from "./view.ts";

export function actorView({ hub }: Context, login: string): View {
  const name = login.replace(/\[bot\]$/, "");
  return {
    __typename: isBot(login) ? "Bot" : "User",
    id: `U_${name}`,
    databaseId: 1,
    login: name,
    name,
    url: repoUrl(hub, name),
  };
}

export function ownerView(context: Context, login: string): View {
  return { ...actorView(context, login), __typename: login === OWNER ? "Organization" : "User" };
}

export function labelView({ hub }: Context, label: Label): View {
  const url = `${repoUrl(hub)}/labels/${encodeURIComponent(label.name)}`;
  return { ...label, __typename: "Label", url, isDefault: false, updatedAt: label.createdAt };
}

export function milestoneView({ hub }: Context, milestone: Milestone): View {
  const url = `${repoUrl(hub)}/milestone/${milestone.number}`;
  return { ...milestone, __typename: "Milestone", url, state: "OPEN", closed: false, description: "", dueOn: null };
}

/** A person, or a team as `acme/slug`. */
export function reviewerView(context: Context, name: string): View {
  const [, slug] = name.split("/");
  if (!slug) return actorView(context, name);
  const organization = { login: OWNER };
  return { __typename: "Team", id: `U_${name}`, slug, name: slug, combinedSlug: name, organization };
}

export function writingView(context: Context, text: Writing): View {
  const { hub, login } = context, { id, databaseId, body, createdAt, updatedAt, author, edits } = text;
  const last = edits.at(-1);
  // GitHub lists edits newest first, and ends with the original text.
  const history = () => last ? [{ editor: author, at: createdAt, body: edits[0]!.before }, ...edits].reverse() : [];
  return {
    id,
    databaseId,
    fullDatabaseId: String(databaseId),
    body,
    bodyHTML: () => renderedImages(hub, body),
    createdAt,
    publishedAt: createdAt,
    updatedAt,
    author: () => actorView(context, author),
    authorAssociation: () => association(hub, author),
    lastEditedAt: last?.at,
    editor: () => last && actorView(context, last.editor),
    includesCreatedEdit: last !== undefined,
    userContentEdits: connection(history, ({ editor, at, body }) => ({
      editor: actorView(context, editor),
      createdAt: at,
      editedAt: at,
      deletedAt: null,
      diff: body,
    })),
    viewerDidAuthor: author === login,
    viewerCanUpdate: () => author === login || canPush(hub, login),
    reactionGroups: [],
  };
}

export function commentView(context: Context, comment: Comment): View {
  return {
    ...writingView(context, comment),
    __typename: "IssueComment",
    url: commentUrl(context.hub, comment),
    isMinimized: false,
    minimizedReason: null,
  };
}
