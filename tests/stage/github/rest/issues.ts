import { canPush } from "../access.ts";
import { addComment, createIssue, editComment } from "../issues.ts";
import { asListed } from "../lag.ts";
import { addLabels, createLabel, findLabel, labelsNamed, removeLabels, setLabels } from "../labels.ts";
import { assign, milestonesOf, unassign } from "../people.ts";
import { type Comment, type Hub, Refusal, type Thread, threadAt } from "../state.ts";
import { update } from "../threads.ts";
import { type Call, checkChoice, chronological, created, notFound, paged, PAGING, type Route } from "./route.ts";
import { commentJson, issueJson, labelJson, milestoneJson } from "./shapes.ts";

/** Here a merged pull request is a closed one. */
export function inState<T extends Thread>(threads: T[], state = "open"): T[] {
  checkChoice("state", state, ["open", "closed", "all"]);
  return threads.filter((thread) => state === "all" || state === (thread.state === "open" ? "open" : "closed"));
}

export function commentAt(hub: Hub, prefix: "IC" | "PRRC", id: string | number): Comment {
  const comment = hub.nodes.get(`${prefix}_${id}`);
  if (comment?.kind !== "comment") throw notFound();
  return comment;
}

export function commentPage(call: Call, comments: Comment[]): Response {
  return paged(call, chronological(call, comments, "asc"), (comment) => commentJson(call.hub, comment));
}

function labelAt(hub: Hub, name: string) {
  const label = findLabel(hub, name);
  if (!label) throw notFound();
  return label;
}

export const ISSUE_ROUTES: Route[] = [
  {
    at: "GET ~/issues",
    takes: `state labels creator sort direction since ${PAGING}`,
    answer(call) {
      const { hub, input: { state, labels, creator } } = call;
      const wanted: string[] = labels?.split(",") ?? [];
      const listed = [...hub.threads.values()].filter((thread) => asListed(hub, thread));
      const matching = inState(listed, state).filter((thread) =>
        (!creator || thread.author === creator) &&
        wanted.every((name) => thread.labels.includes(findLabel(hub, name)!))
      );
      return paged(call, chronological(call, matching, "desc"), (thread) => issueJson(hub, thread));
    },
  },
  {
    at: "POST ~/issues",
    takes: "title body labels",
    answer({ hub, login, input: { title, body, labels = [] } }) {
      const issue = createIssue(hub, login, { title, body });
      if (canPush(hub, login)) addLabels(hub, login, issue, labelsNamed(hub, login, labels));
      return created(issueJson(hub, issue));
    },
  },
  {
    at: "GET ~/issues/comments",
    takes: `sort direction since ${PAGING}`,
    answer: (call) => commentPage(call, [...call.hub.threads.values()].flatMap((thread) => thread.comments)),
  },
  { at: "GET ~/issues/comments/:", answer: ({ hub }, id) => commentJson(hub, commentAt(hub, "IC", id)) },
  {
    at: "PATCH ~/issues/comments/:",
    takes: "body",
    answer({ hub, login, input }, id) {
      editComment(hub, login, commentAt(hub, "IC", id), input.body);
      return commentJson(hub, commentAt(hub, "IC", id));
    },
  },
  { at: "GET ~/issues/:", answer: ({ hub }, number) => issueJson(hub, threadAt(hub, +number)) },
  {
    at: "PATCH ~/issues/:",
    takes: "title body state state_reason labels",
    answer({ hub, login, input }, number) {
      const thread = threadAt(hub, +number);
      update(hub, login, thread, { ...input, stateReason: input.state_reason });
      if (input.labels && canPush(hub, login)) {
        setLabels(hub, login, thread, labelsNamed(hub, login, input.labels));
      }
      return issueJson(hub, thread);
    },
  },
  {
    at: "GET ~/issues/:/comments",
    takes: `since ${PAGING}`,
    answer: (call, number) => commentPage(call, threadAt(call.hub, +number).comments),
  },
  {
    at: "POST ~/issues/:/comments",
    takes: "body",
    answer: ({ hub, login, input }, number) =>
      created(commentJson(hub, addComment(hub, login, threadAt(hub, +number), input.body))),
  },
  {
    at: "GET ~/issues/:/labels",
    takes: PAGING,
    answer: (call, number) => paged(call, threadAt(call.hub, +number).labels, labelJson),
  },
  {
    at: "POST ~/issues/:/labels",
    takes: "labels",
    answer({ hub, login, input }, number) {
      const thread = threadAt(hub, +number);
      if (!Array.isArray(input.labels)) throw new Refusal(422, "labels must be an array");
      addLabels(hub, login, thread, labelsNamed(hub, login, input.labels));
      return thread.labels.map(labelJson);
    },
  },
  {
    at: "DELETE ~/issues/:/labels/*",
    answer({ hub, login }, number, name) {
      const thread = threadAt(hub, +number), label = findLabel(hub, name);
      if (!label || !thread.labels.includes(label)) throw new Refusal(404, "Label does not exist");
      removeLabels(hub, login, thread, [label]);
      return thread.labels.map(labelJson);
    },
  },
  {
    at: "POST ~/issues/:/assignees",
    takes: "assignees",
    answer({ hub, login, input }, number) {
      assign(hub, login, threadAt(hub, +number), input.assignees);
      return created(issueJson(hub, threadAt(hub, +number)));
    },
  },
  {
    at: "DELETE ~/issues/:/assignees",
    takes: "assignees",
    answer({ hub, login, input }, number) {
      unassign(hub, login, threadAt(hub, +number), input.assignees);
      return issueJson(hub, threadAt(hub, +number));
    },
  },
  { at: "GET ~/milestones", takes: PAGING, answer: (call) => paged(call, milestonesOf(call.hub), milestoneJson) },
  { at: "GET ~/labels", takes: PAGING, answer: (call) => paged(call, [...call.hub.labels.values()], labelJson) },
  { at: "GET ~/labels/*", answer: ({ hub }, name) => labelJson(labelAt(hub, name)) },
  {
    at: "POST ~/labels",
    takes: "name color description",
    answer: ({ hub, login, input }) =>
      created(labelJson(createLabel(hub, login, input.name, input.color, input.description))),
  },
];
