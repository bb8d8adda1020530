import type { MessagesRequest, ToolCall, Turn } from "./script.ts";

const ERRORS = {
  auth: [401, "authentication_error", "invalid x-api-key"],
  overloaded: [529, "overloaded_error", "Overloaded"],
  throttled: [429, "rate_limit_error", "This request would exceed your organization's rate limit."],
  usage_limit: [429, "rate_limit_error", "This request would exceed your account's rate limit."],
  no_credit: [400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."],
  unknown_route: [404, "not_found_error", "Not found"],
} as const;

export function errorReply(kind: keyof typeof ERRORS, headers: Record<string, string> = {}): Response {
  const [status, type, message] = ERRORS[kind];
  const retry = { "x-should-retry": String(kind === "overloaded") };
  return Response.json({ type: "error", error: { type, message } }, { status, headers: { ...headers, ...retry } });
}

type Content = { type: "text"; text: string } | ({ type: "tool_use" } & ToolCall);
type Message = ReturnType<typeof messageOf>;

/** The share of a usage window from which replies warn. */
const WARNING_AT = 0.9;
const STREAM = { "content-type": "text/event-stream" };

/** One turn of the script, as the Messages API would send it. */
export function reply(request: MessagesRequest, turn: Turn): Response {
  const { fail } = turn, headers = limitHeaders(turn);
  if (fail === "hang") return new Response(new ReadableStream(), { headers: STREAM });
  if (fail && fail !== "refusal") return errorReply(fail, headers);
  const message = messageOf(request.model, turn);
  if (!request.stream) return Response.json(message, { headers });
  return new Response(eventsOf(message).join(""), { headers: { ...headers, ...STREAM } });
}

function messageOf(model: string, { entry: { say, tokens = {} }, fail, text, call }: Turn) {
  const said = fail ? say ?? "I cannot help with that." : text;
  const content: Content[] = [];
  if (said) content.push({ type: "text", text: said });
  if (call) content.push({ type: "tool_use", ...call });
  const { input = 1000, output = 100 } = typeof tokens === "number" ? { output: tokens } : tokens;
  return {
    id: `msg_${crypto.randomUUID().replaceAll("-", "")}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: fail ?? (call ? "tool_use" : "end_turn"),
    stop_sequence: null,
    usage: { input_tokens: input, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: output },
  };
}

function eventsOf(message: Message): string[] {
  const { content, stop_reason, usage } = message;
  const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  return [
    event("message_start", { message: opening }),
    ...content.flatMap(blockEvents),
    event("message_delta", { delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } }),
    event("message_stop", {}),
  ];
}

function blockEvents(block: Content, index: number): string[] {
  const [empty, delta] = block.type === "tool_use"
    ? [{ ...block, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
    : [{ ...block, text: "" }, { type: "text_delta", text: block.text }];
  return [
    event("content_block_start", { index, content_block: empty }),
    event("content_block_delta", { index, delta }),
    event("content_block_stop", { index }),
  ];
}

function event(type: string, data: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
}

/** What a subscription's replies say of its usage windows. */
function limitHeaders({ entry: { usage, resetsIn = 3600 }, fail }: Turn): Record<string, string> {
  const rejected = fail === "usage_limit";
  if (!usage && !rejected) return {};
  const { fiveHour = rejected ? 1 : 0, sevenDay = 0 } = usage ?? {};
  const reset = Math.ceil(Date.now() / 1000) + resetsIn;
  const allowed = Math.max(fiveHour, sevenDay) >= WARNING_AT ? "allowed_warning" : "allowed";
  const values = {
    "status": rejected ? "rejected" : allowed,
    "reset": reset,
    "representative-claim": sevenDay > fiveHour ? "seven_day" : "five_hour",
    "5h-utilization": fiveHour,
    "5h-reset": reset,
    "7d-utilization": sevenDay,
    "7d-reset": sevenDay > fiveHour ? reset : reset + 3 * 86_400,
    ...!rejected && fiveHour >= WARNING_AT ? { "5h-surpassed-threshold": WARNING_AT } : {},
    ...!rejected && sevenDay >= WARNING_AT ? { "7d-surpassed-threshold": WARNING_AT } : {},
    ...rejected ? { "overage-status": "rejected", "overage-disabled-reason": "org_level_disabled" } : {},
  };
  return Object.fromEntries(Object.entries(values).map(([name, v]) => [`anthropic-ratelimit-unified-${name}`, `${v}`]));
}
