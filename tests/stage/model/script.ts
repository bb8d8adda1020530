import { createHash } from "node:crypto";
import type { ScriptEntry } from "../scenario.ts";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

export interface MessagesRequest {
  model: string;
  stream?: boolean;
  system?: string | Block[];
  messages: { role: string; content: string | Block[] }[];
  tools?: { name: string }[];
  output_config?: { effort?: string };
}

export interface Run {
  key: string;
  agent: "claude" | "codex";
  /** Its first request's JSON, in characters. */
  firstRequestSize: number;
  /** When its first and its latest request came, in milliseconds since 1970. */
  firstRequestAt: number;
  lastRequestAt: number;
  /** A hash of what comes before the messages, its tools and system prompt. Runs that share it share the API's cache. */
  prefix: string;
  model: string;
  /** The model that took over from an overloaded one. */
  fallback?: string;
  effort: string | null;
  resumed: boolean;
  tools: string[];
  system: string;
  prompt: string;
  /** How many images its first request held. */
  images: number;
  /** With any message that reached it mid-run. */
  toolResults: string[];
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface Turn {
  entry: ScriptEntry;
  fail?: ScriptEntry["fail"];
  text?: string;
  call?: ToolCall;
}

/** Who sent a request, and how large it was. */
interface Sent {
  agent: Run["agent"];
  size: number;
}

interface Playing {
  run: Run;
  entry: ScriptEntry;
  /** How many resume prompts the conversation held at its last request. */
  resumes: number;
  /** How many of the entry's tool calls have had their result. */
  step: number;
  /** The id of the call whose result is due. */
  awaiting?: string;
  /** Claude Code has accepted the structured output. */
  delivered?: boolean;
}

const RESUME_PROMPT = "polako: continue";
const MID_RUN = /while you were working/;
const COMPACTION_PROMPT = "CRITICAL: Respond with TEXT ONLY";
/** The `agent` key of each skill that works no issue. */
const SKILL_KEYS: Record<string, string> = {
  "plan-backlog": "plan",
  "review-health": "health",
  "spec": "spec",
  "wave": "wave",
  "preflight": "preflight",
};

/** Plays the scenario's `agent` entries, one tool call a turn. */
export class Script {
  readonly runs: Run[] = [];
  readonly #sessions = new Map<string, Playing>();
  readonly #entries: Record<string, ScriptEntry[]>;

  /** `file` is one that the repository has, for a verdict's evidence to point at. */
  constructor(entries: Record<string, ScriptEntry[]>, readonly file = "README.md") {
    this.#entries = entries;
  }

  next(session: string, request: MessagesRequest, sent: Sent): Turn {
    const playing = this.#playing(session, request, sent);
    const { run, entry } = playing;
    run.lastRequestAt = Date.now();
    noteResult(playing, request);
    noteMessages(run, request);
    if (textOf(request.messages.at(-1)?.content).includes(COMPACTION_PROMPT)) {
      return { entry: {}, text: "<summary>The work so far.</summary>" };
    }
    if (request.model !== run.model) run.fallback = request.model;

    const call = (name: string, input: unknown) => {
      playing.awaiting = `toolu_${crypto.randomUUID().replaceAll("-", "")}`;
      return { id: playing.awaiting, name, input };
    };
    const step = stepsOf(entry)[playing.step];
    if (step) return { entry, call: call(step.name, step.input) };
    const isRescued = entry.fail === "overloaded" && run.fallback;
    if (entry.fail && !isRescued) return { entry, fail: entry.fail };
    if (playing.delivered || entry.output === null || !run.tools.includes("StructuredOutput")) {
      return { entry, text: entry.say ?? "Done." };
    }
    return { entry, text: entry.say, call: call("StructuredOutput", outputOf(run.key, entry, this.file)) };
  }

  /** The run that a request belongs to. A new session, or one more resume prompt, starts the next. */
  #playing(session: string, request: MessagesRequest, sent: Sent): Playing {
    const said = (role: string) => request.messages.filter((m) => m.role === role).map((m) => textOf(m.content));
    const prompt = said("user").filter(Boolean).join("\n");
    const resumes = prompt.split(RESUME_PROMPT).length - 1;
    const known = this.#sessions.get(session);
    if (known && resumes <= known.resumes) return Object.assign(known, { resumes });

    const key = known?.run.key ?? keyOf(prompt);
    const entries = this.#entries[key] ?? [];
    const entry = entries[this.runs.filter((run) => run.key === key).length] ?? entries.at(-1) ?? defaultEntry(key);
    const run: Run = {
      key,
      agent: sent.agent,
      firstRequestSize: sent.size,
      firstRequestAt: Date.now(),
      lastRequestAt: Date.now(),
      prefix: createHash("sha256").update(JSON.stringify([request.tools, request.system])).digest("hex"),
      model: request.model,
      effort: request.output_config?.effort ?? null,
      resumed: known !== undefined,
      tools: request.tools?.map((tool) => tool.name) ?? [],
      system: [textOf(request.system), ...said("system")].join("\n"),
      prompt,
      images:
        request.messages.flatMap(({ content }) => [content].flat() as Block[]).filter(({ type }) => type === "image")
          .length,
      toolResults: [],
    };
    this.runs.push(run);
    const playing = { run, entry, resumes, step: 0 };
    this.#sessions.set(session, playing);
    return playing;
  }
}

function noteResult(playing: Playing, { messages }: MessagesRequest): void {
  const blocks = messages.flatMap(({ content }) => typeof content === "string" ? [] : content);
  const result = playing.awaiting && blocks.find((block) => block.tool_use_id === playing.awaiting);
  if (!result) return;
  playing.awaiting = undefined;
  const scripted = playing.step < stepsOf(playing.entry).length;
  if (scripted || result.is_error) playing.run.toolResults.push(textOf(result.content));
  if (scripted) playing.step++;
  else playing.delivered = !result.is_error;
}

/** Claude Code hands on what is sent to it mid-run in a wrapper of its own, or as a new turn once it has given a result. */
function noteMessages(run: Run, { messages }: MessagesRequest): void {
  const texts = messages.filter(({ role }) => role !== "assistant").map(({ content }) => textOf(content));
  for (const text of texts.filter((text) => MID_RUN.test(text) && !run.prompt.includes(text))) {
    if (!run.toolResults.includes(text)) run.toolResults.push(text);
  }
}

function stepsOf({ bash = [], tools = [] }: ScriptEntry): { name: string; input: unknown }[] {
  return [...bash.map((command) => ({ name: "Bash", input: { command } })), ...tools];
}

function textOf(content: string | Block[] = ""): string {
  return typeof content === "string" ? content : content.flatMap((block) => block.text ?? []).join("\n");
}

/** Which of the scenario's `agent` lists a run plays. */
function keyOf(prompt: string): string {
  const skill = skillOf(prompt);
  if (SKILL_KEYS[skill]) return SKILL_KEYS[skill];
  const number = prompt.match(/^Issue: #(\d+)/m) ?? prompt.match(/(?:<command-args>|^\/polako:[\w-]+ )#?(\d+)/m);
  if (skill === "review-change") return `review-${number?.[1]}`;
  return number?.[1] ?? (skill || "other");
}

function skillOf(prompt: string): string {
  return (prompt.match(/<command-name>\/polako:([\w-]+)/) ?? prompt.match(/^(?:\/|# The skill )polako:([\w-]+)/m))
    ?.[1] ?? "";
}

const isIssue = (key: string) => /^\d+$/.test(key);

function defaultEntry(key: string): ScriptEntry {
  if (!isIssue(key)) return {};
  const file = `issue-${key}.txt`;
  return { bash: [`echo "Work on issue ${key}" >> ${file} && git add ${file} && git commit -m "Add ${file}"`] };
}

function outputOf(key: string, { output, say }: ScriptEntry, file: string): unknown {
  const text = "Does what the issue asks";
  if (key.startsWith("review-")) return { criteria: [{ text, met: true }], findings: [], ...output };
  if (!isIssue(key)) return output ?? (["plan", "health", "wave"].includes(key) ? { proposals: [] } : {});
  const criteria = [{ text, evidence: file }];
  const summary = say ?? `Did what issue ${key} asks.`;
  return { outcome: "done", title: `Implement issue ${key}`, summary, criteria, ...output };
}
