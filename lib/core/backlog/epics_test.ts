import assert from "node:assert/strict";
import { anIssue, aSnapshot } from "../../../tests/fixtures.ts";
import { isFinished, isHeldOpen } from "./steps.ts";
import { linkEpics, tasksInText } from "./epics.ts";
import { nameOf } from "./references.ts";

const tasks = (body) => tasksInText(body, "acme/app").map(nameOf).join(" ");
const refs = (...numbers) => numbers.map((number) => ({ number }));

function linked(issues, isPublic = false) {
  const snapshot = aSnapshot({ issues });
  snapshot.repo.isPublic = isPublic;
  linkEpics(snapshot);
  const once = structuredClone(snapshot.issues);
  linkEpics(snapshot);
  assert.deepEqual(snapshot.issues, once);
  return Object.fromEntries(issues.map(({ number, blockers }) => [number, blockers.map(nameOf).sort().join(" ")]));
}

Deno.test("a task list of other issues is an epic, however it is laid out", () => {
  const bodies = [
    "Tracks accounts.\r\n\r\n- [ ] #2\r\n- [X] #3\r\n",
    "- [ ] #2\n- [ ] #3 (depends on #2)",
    "## Tasks\n1. [ ] **#2** Log in\n   * [ ] Log out (#3)",
    "- [ ] Log in: #2\n- [ ] [Log out](https://github.com/acme/app/issues/3)",
    "- [x] Agree on a design\n- [ ] Login page #2\n- [ ] acme/app#3 — after #2",
    "Blocked by:\n- [ ] #9\n\n## Tasks\n- [ ] #2\n- [ ] #3\n\n## Related\n- [ ] #8",
    "```[tasklist]\n### Tasks\n- [ ] #2\n- [ ] #3\n```",
  ];
  for (const body of bodies) assert.equal(tasks(body), "#2 #3", body);
});

Deno.test("a checklist with work of its own is no epic", () => {
  const bodies = [
    "- [ ] It logs out\n- [ ] It keeps what #2 added",
    "- [ ] #2\n- [ ] Write the docs",
    "- [ ] It works as in #2",
    "Do it.\n\n## Depends on\n- [ ] #2",
    "Do it.\n\nSee also:\n- [ ] #2",
    "- #2\n- #3",
    "- [ ] Blocked by #2",
    "```\n- [ ] #2\n```",
  ];
  for (const body of bodies) assert.equal(tasks(body), "", body);
});

Deno.test("all descendants of an epic wait for its blockers, but not for their own family", () => {
  const blockers = linked([
    anIssue(1),
    anIssue(2, { parent: 3 }),
    anIssue(3, { parent: 4, blockers: [{ repo: "acme/lib", number: 2 }] }),
    anIssue(4, { blockers: refs(1, 3, 6) }),
    anIssue(5, { parent: 4, tasks: refs(6) }),
    anIssue(6, { blockers: refs(1) }),
  ]);
  assert.deepEqual(blockers, { 1: "", 2: "#1 acme/lib#2", 3: "#1 acme/lib#2", 4: "#1 #3 #6", 5: "#1", 6: "#1" });
});

Deno.test("task lists that name each other end, and an outsider's holds up nothing in public", () => {
  const issues = (more) => [anIssue(1, { tasks: refs(2), blockers: refs(9), ...more }), anIssue(2, { tasks: refs(1) })];
  const outsider = { author: "stranger", isByOutsider: true };
  assert.equal(linked(issues({}), true)[2], "#9");
  assert.equal(linked(issues(outsider))[2], "#9");
  assert.equal(linked(issues(outsider), true)[2], "");
});

Deno.test("a task list counts its closed issues, and is a person's to close", () => {
  const epic = anIssue(1, { tasks: refs(2, 3) });
  linked([epic, anIssue(3)]);
  assert.deepEqual(epic.children, { total: 2, completed: 1 });
  linked([epic]);
  assert.ok(isFinished(epic) && isHeldOpen(epic));
});
