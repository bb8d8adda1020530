// Holds polako's parser and the stand-in to recorded replies of GitHub. docs/stage.md has their format.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { exitWith } from "../../lib/commands/entry.ts";
import { usage } from "../../lib/base/stop.ts";
import { CLAUSES, hold } from "./clauses.ts";
import { replyOf, standInReplies } from "./stand_in.ts";

/** The headers that polako goes by. */
const HEADERS = ["x-ratelimit-limit", "x-ratelimit-remaining"];
/** Fields whose very words it goes by, in a refusal. */
const WORDS = /^(\.message|\.errors\.0\.(code|field|type|resource))$/;

const typeOf = (value) => Array.isArray(value) ? "list" : typeof value;

/** Where the stand-in's value is of another kind. A recording is cut short, so what it lacks proves nothing. */
function differences(real, ours, path = "") {
  if (real == null || ours == null) return [];
  if (typeOf(real) !== typeOf(ours)) return [`${path} is a ${typeOf(ours)}, and not a ${typeOf(real)}`];
  if (typeof real !== "object") return WORDS.test(path) && real !== ours ? [`${path} is "${ours}", not "${real}"`] : [];
  const invented = path === ".errors.0" ? Object.keys(ours).filter((key) => !(key in real)) : [];
  return [
    ...invented.map((key) => `${path}.${key} is invented`),
    ...Object.keys(real).flatMap((key) => differences(real[key], ours[key], `${path}.${key}`)),
  ];
}

function failureOf(check) {
  try {
    check();
    return [];
  } catch ({ message }) {
    return [message.replace(/\s+/g, " ").trim()];
  }
}

/** The clause that a recording falls under, and how the parser and the stand-in disagree with it. */
export function compare({ request, status, headers = {}, body }, replies) {
  const real = replyOf(status, headers, typeof body === "string" ? body : body === null ? "" : JSON.stringify(body));
  const route = `${request.method} ${request.path.replace(/^\/repos\/[^/]+\/[^/]+/, "~").replace(/\?.*/, "")}`;
  const isOfItsKind = ({ when }) => failureOf(() => assert.ok(when(real))).length === 0;
  const clause = CLAUSES.find((clause) => clause.status === status && clause.route.test(route) && isOfItsKind(clause));
  if (!clause) return { problems: [`no clause is about ${route} with HTTP ${status}`] };
  const ours = replies.get(clause);
  const standIn = !ours ? [] : [
    ...failureOf(() => hold(clause, ours)),
    ...differences(real.json, ours.json),
    ...HEADERS.filter((name) => real.headers[name] && !ours.headers[name]).map((name) => `it sends no ${name}`),
  ];
  const problems = [
    ...failureOf(() => hold(clause, real)).map((problem) => `parser: ${problem}`),
    ...standIn.map((problem) => `stand-in: ${problem}`),
  ];
  return { says: clause.name + (ours ? "" : " (parser only)"), problems };
}

function read(path) {
  try {
    const recording = JSON.parse(new TextDecoder().decode(Deno.readFileSync(path)));
    if (recording.request?.method && recording.request.path && recording.status) return recording;
    throw new Error("It lacks request.method, request.path or status.");
  } catch ({ message }) {
    throw usage(`${path} is not a recording. ${message}\ndocs/stage.md has the format.`);
  }
}

async function conform([folder, ...more]) {
  if (!folder || more.length > 0) throw usage("Name one folder of recordings.\nUsage: scripts/dev conform DIR");
  const names = existsSync(`${folder}/`) ? readdirSync(folder).filter((name) => /\.json$/i.test(name)).sort() : [];
  if (names.length === 0) throw usage(`${folder} holds no .json file.\nName a folder of recordings.`);
  const recordings = names.map((name) => read(join(folder, name))), replies = await standInReplies();
  const results = recordings.map((recording) => compare(recording, replies));
  for (const [index, { says = "", problems }] of results.entries()) {
    console.log([`${problems.length > 0 ? "✗" : "✓"} ${names[index]}: ${says}`, ...problems].join("\n    "));
  }
  const agreeing = results.filter(({ problems }) => problems.length === 0).length;
  console.log(`${agreeing} of ${names.length} recordings agree.`);
  return agreeing === names.length ? 0 : 1;
}

if (import.meta.main) await exitWith(() => conform(Deno.args));
