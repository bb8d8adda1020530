import { demand } from "./access.ts";
import { checkLength, checkPresent, record, Refusal, register, tick } from "./state.ts";
import type { Hub, Label, Thread } from "./state.ts";

export const findLabel = (hub: Hub, name: string): Label | undefined => hub.labels.get(name.toLowerCase());

const invalid = (field: string, code: string) => ({ resource: "Label", code, field });

export function createLabel(hub: Hub, actor: string, name: string, color = "ededed", description = ""): Label {
  demand(hub, actor, "push", "CreateLabel");
  checkPresent("Name", name);
  checkLength("Name", name, 50);
  checkLength("Description", description, 100);
  if (!/^[0-9a-f]{6}$/i.test(color)) throw new Refusal(422, "Color is invalid", invalid("color", "invalid"));
  if (findLabel(hub, name)) throw new Refusal(422, "Name has already been taken", invalid("name", "already_exists"));
  const label = register<Label>(hub, "LA", { kind: "label", name, color, description, createdAt: tick(hub) });
  hub.labels.set(name.toLowerCase(), label);
  return label;
}

/** As in the REST API, naming a label that does not exist creates it. */
export function labelsNamed(hub: Hub, actor: string, names: string[]): Label[] {
  return names.map((name) => findLabel(hub, name) ?? createLabel(hub, actor, name));
}

export function addLabels(hub: Hub, actor: string, thread: Thread, labels: Label[]): void {
  demand(hub, actor, "triage", "AddLabelsToLabelable");
  for (const label of labels) {
    if (thread.labels.includes(label)) continue;
    thread.labels.push(label);
    record(hub, thread, "LabeledEvent", actor, { label });
  }
}

export function removeLabels(hub: Hub, actor: string, thread: Thread, labels: Label[]): void {
  demand(hub, actor, "triage", "RemoveLabelsFromLabelable");
  for (const label of thread.labels.filter((label) => labels.includes(label))) {
    thread.labels.splice(thread.labels.indexOf(label), 1);
    record(hub, thread, "UnlabeledEvent", actor, { label });
  }
}

export function setLabels(hub: Hub, actor: string, thread: Thread, labels: Label[]): void {
  removeLabels(hub, actor, thread, thread.labels.filter((label) => !labels.includes(label)));
  addLabels(hub, actor, thread, labels);
}
