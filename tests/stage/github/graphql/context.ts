import { gap, type Hub, type Node } from "../state.ts";
import { issueView } from "./issue.ts";
import { pullView } from "./pull.ts";
import { namedRepositoryView, repositoryView } from "./repository.ts";
import { lineCommentView, reviewThreadView, reviewView } from "./review.ts";
import type { Context, View } from "./view.ts";
import { commentView, labelView, milestoneView } from "./writing.ts";

export function contextFor(hub: Hub, login: string): Context {
  const context: Context = {
    hub,
    login,
    view: (node) => nodeView(context, node),
    repository: (other) => other ? namedRepositoryView(context, other) : repositoryView(context),
  };
  return context;
}

function nodeView(context: Context, node: Node): View {
  switch (node.kind) {
    case "issue":
      return issueView(context, node);
    case "pull":
      return pullView(context, node);
    case "label":
      return labelView(context, node);
    case "milestone":
      return milestoneView(context, node);
    case "comment":
      return (node.line ? lineCommentView : commentView)(context, node);
    case "review":
      return reviewView(context, node);
    case "reviewThread":
      return reviewThreadView(context, node);
    default:
      throw gap(context.hub, "looking up a check by its id");
  }
}
