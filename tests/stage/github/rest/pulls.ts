import { mergePull, mergeState } from "../merge.ts";
import { requestReviews } from "../people.ts";
import { changesOf, createPull, mergeability } from "../pulls.ts";
import { addReview, replyTo } from "../reviews.ts";
import { type Hub, OWNER, type Pull, pullAt, pullsOf } from "../state.ts";
import { update } from "../threads.ts";
import { commentAt, commentPage, inState } from "./issues.ts";
import { type Call, checkChoice, chronological, created, paged, PAGING, type Route } from "./route.ts";
import { commentJson, pullJson, reviewJson } from "./shapes.ts";

function fullPullJson(hub: Hub, pull: Pull) {
  return {
    ...pullJson(hub, pull),
    merged: pull.state === "merged",
    mergeable: mergeability(hub, pull) ?? null,
    mergeable_state: mergeState(hub, pull).toLowerCase(),
  };
}

function reply({ hub, login, input }: Call, commentId: string): Response {
  return created(commentJson(hub, replyTo(hub, login, commentAt(hub, "PRRC", commentId).line!.thread, input.body)));
}

export const PULL_ROUTES: Route[] = [
  {
    at: "GET ~/pulls",
    takes: `state head base sort direction ${PAGING}`,
    answer(call) {
      const { hub, input: { state, head, base, sort = "created" } } = call;
      // As on GitHub, a head without its owner filters nothing.
      const matching = inState(pullsOf(hub), state).filter((pull) =>
        (!base || pull.base === base) &&
        (!head?.includes(":") || pullJson(hub, pull).head.label === head)
      );
      return paged(call, chronological(call, matching, sort === "created" ? "desc" : "asc"), (p) => pullJson(hub, p));
    },
  },
  {
    at: "POST ~/pulls",
    takes: "title body head base draft maintainer_can_modify",
    answer({ hub, login, input: { title, body, head = "", base, draft } }) {
      return created(fullPullJson(hub, createPull(hub, login, { title, body, head, base, draft })));
    },
  },
  { at: "GET ~/pulls/:", answer: ({ hub }, number) => fullPullJson(hub, pullAt(hub, +number)) },
  {
    at: "PATCH ~/pulls/:",
    takes: "title body state base",
    answer({ hub, login, input }, number) {
      update(hub, login, pullAt(hub, +number), input);
      return fullPullJson(hub, pullAt(hub, +number));
    },
  },
  {
    at: "PUT ~/pulls/:/merge",
    takes: "merge_method commit_title commit_message sha",
    answer({ hub, login, input: { merge_method: style = "merge", ...input } }, number) {
      checkChoice("merge_method", style, ["merge", "squash", "rebase"]);
      const pull = pullAt(hub, +number);
      mergePull(hub, login, pull, style, {
        title: input.commit_title,
        body: input.commit_message,
        expectedHead: input.sha,
      });
      return { sha: pull.merge!.sha, merged: true, message: "Pull Request successfully merged" };
    },
  },
  {
    at: "GET ~/pulls/:/files",
    takes: PAGING,
    answer(call, number) {
      const changes = changesOf(call.hub, pullAt(call.hub, +number));
      return paged(call, changes, ({ path, ...counts }) => ({ filename: path, ...counts }));
    },
  },
  {
    at: "POST ~/pulls/:/requested_reviewers",
    takes: "reviewers team_reviewers",
    answer({ hub, login, input: { reviewers = [], team_reviewers = [] } }, number) {
      const pull = pullAt(hub, +number), teams = team_reviewers.map((slug: string) => `${OWNER}/${slug}`);
      requestReviews(hub, login, pull, [...reviewers, ...teams], true);
      return created(pullJson(hub, pull));
    },
  },
  {
    at: "GET ~/pulls/:/reviews",
    takes: PAGING,
    answer: (call, number) => paged(call, pullAt(call.hub, +number).reviews, (review) => reviewJson(call.hub, review)),
  },
  {
    at: "POST ~/pulls/:/reviews",
    takes: "event body comments commit_id",
    answer: ({ hub, login, input }, number) =>
      reviewJson(hub, addReview(hub, login, pullAt(hub, +number), input.event, input.body, input.comments)),
  },
  {
    at: "GET ~/pulls/:/comments",
    takes: `sort direction since ${PAGING}`,
    answer(call, number) {
      const comments = pullAt(call.hub, +number).reviewThreads.flatMap((thread) => thread.comments);
      return commentPage(call, comments);
    },
  },
  {
    at: "POST ~/pulls/:/comments",
    takes: "body path line side commit_id in_reply_to",
    answer(call, number) {
      const { hub, login, input: { body, path, line, in_reply_to } } = call;
      if (in_reply_to) return reply(call, in_reply_to);
      const review = addReview(hub, login, pullAt(hub, +number), "COMMENT", "", [{ path, line: +line || 1, body }]);
      return created(commentJson(hub, review.comments[0]!));
    },
  },
  { at: "POST ~/pulls/:/comments/:/replies", takes: "body", answer: (call, _number, id) => reply(call, id) },
];
