import { clock } from "../../base/clock.ts";
import type { Retrying } from "../../base/retry.ts";
import { fatal, type Stop } from "../../base/stop.ts";
import { formatDuration } from "../../base/text/duration.ts";
import type { Address } from "../../core/address.ts";
import { Refused } from "../../engine/ports/forge.ts";
import { gh, NOT_LOGGED_IN } from "./gh.ts";
import { errorsOf, type GraphqlError, judgeReply, parseReply, reasonOf, type Reply } from "./reply.ts";
import { FIRST_TRY, nextTry } from "./retry.ts";

/** GitHub understood a request and said no. */
export class Refusal extends Refused {
  constructor(readonly reply: Reply) {
    const has = (wanted: string): boolean => errorsOf(reply).some(({ type }) => type === wanted);
    super(has("UNPROCESSABLE") ? "invalid" : has("NOT_FOUND") ? "gone" : "other", `GitHub refused: ${reasonOf(reply)}`);
  }
}

export interface ClientOptions extends Retrying {
  /** How many writes may go out back to back before they are spaced a second apart. */
  burst: number;
}

/** Finds what a write made, when its reply was lost. Undefined means that it did not happen. */
export type Lookup<T> = () => Promise<T | undefined>;

/** GraphQL text. A heavy query is a function of how many items a page may hold, so that a retry can ask for fewer. */
export type Query = string | ((most: number) => string);

interface Request {
  args: string[];
  stdin?: string;
  cwd?: string;
}

/** GitHub gives up on a query after ten seconds or too much work, and that looks like any other outage. */
const PAGES = { largest: 100, smallest: 10, staySmallFor: 15 * 60_000 };
/** GitHub now and then refuses a good token, so it is tried again after each of these pauses. */
const TOKEN_PAUSES = { untried: [200, 600, 1_200], proven: [1_000, 2_000, 5_000, 15_000, 40_000] };
/** A token may be kept from an issue in another repository, or from Actions. Null will do for those, and for a label that is gone. */
const DISPENSABLE = /^released$|\.(parent|(?:blockedBy|closedByPullRequestsReferences)\.nodes\.\d+|workflowRun)$/;
/** A plan may lack these, whatever GitHub calls that error. */
const PAID_FEATURE = /\.(rules|rulesets)$/;
const ANY_PATH = /^/;

/** The GitHub API of one host, through `gh api`: retries, rate limits and the pace of writes. */
export class Client {
  readonly options: ClientOptions;
  /** The headers of the latest reply, such as the token's scopes. */
  headers: Record<string, string> = {};
  /** GitHub's limits are the token's, so the clients of a shift's repositories share this. */
  quota = { nextWrite: 0, spentUntil: 0 };
  #hasWorked = false;
  #smallPage = { size: PAGES.largest, until: 0 };

  constructor(readonly host: string | undefined, options: Partial<ClientOptions> = {}) {
    this.options = { patience: 5_000, burst: 5, onWait: () => {}, ...options };
  }

  async query<T>(query: Query, variables: object = {}): Promise<T> {
    return dataOf(await this.#ask(query, (query) => post("graphql", { query, variables })));
  }

  /** What GitHub cannot find or show comes back as null instead of failing the query. `hidden` has the dotted paths. */
  async queryPartly<T>(query: Query): Promise<{ data: T; hidden: string[] }> {
    const reply = await this.#ask(query, (query) => post("graphql", { query, variables: {} }));
    return { data: dataOf(reply, ANY_PATH), hidden: errorsOf(reply).map(pathOf) };
  }

  /** A query that takes `$owner` and `$name`. Without an address, gh fills them in from the checkout in `dir`. */
  async queryRepository<T>(query: Query, address: Address | undefined, dir?: string): Promise<T> {
    if (address) return this.query(query, { owner: address.owner, name: address.name });
    const args = ["graphql", "-F", "query=@-", "-F", "owner={owner}", "-F", "name={repo}"];
    return dataOf(await this.#ask(query, (stdin) => ({ args, stdin, cwd: dir })));
  }

  /** A REST read. The caller judges the status: 304 and 404 are answers too. */
  get(path: string, etag?: string): Promise<Reply> {
    return this.#send(() => ({ args: [path, ...(etag ? ["-H", `If-None-Match: ${etag}`] : [])] }), (reply) => reply);
  }

  /** A GraphQL write. Leave `lookup` out only when sending it twice does no harm. */
  mutate<T>(query: string, variables: object, lookup?: Lookup<T>): Promise<T> {
    return this.#send(() => post("graphql", { query, variables }), dataOf<T>, { lookup });
  }

  /** A REST write. Leave `lookup` out only when sending it twice does no harm. */
  write<T>(method: "POST" | "PATCH" | "DELETE", path: string, body: object, lookup?: Lookup<T>): Promise<T> {
    return this.#send(() => post(path, body, method), (reply) => {
      if (reply.status >= 300) throw new Refusal(reply);
      return reply.json as T;
    }, { lookup });
  }

  /** The start of a `gh api` command line for this host. */
  get api(): string[] {
    return ["api", ...(this.host ? ["--hostname", this.host] : [])];
  }

  #ask(query: Query, request: (text: string) => Request): Promise<Reply> {
    let most = clock.now() < this.#smallPage.until ? this.#smallPage.size : PAGES.largest;
    return this.#send((isAfterOutage) => {
      if (typeof query === "string") return request(query);
      if (isAfterOutage) {
        most = Math.max(PAGES.smallest, most >> 1);
        this.#smallPage = { size: most, until: clock.now() + PAGES.staySmallFor };
      }
      return request(query(most));
    }, (reply) => reply);
  }

  async #send<T>(
    request: (isAfterOutage: boolean) => Request,
    read: (reply: Reply) => T,
    write?: { lookup?: Lookup<T> },
  ): Promise<T> {
    let tries = FIRST_TRY;
    const secondChances = [...this.#hasWorked ? TOKEN_PAUSES.proven : TOKEN_PAUSES.untried];
    while (true) {
      if (tries.limits === 0) await clock.sleepUntil(this.quota.spentUntil);
      if (write) await this.#pace();
      const reply = await this.#exchange(request(tries.outages > 0));
      const judgement = judgeReply(reply, clock.now(), tries.limits);
      this.#hasWorked ||= judgement.kind === "answered";
      if (judgement.kind === "answered") return read(reply);
      if (judgement.kind === "unauthorized") {
        const pause = secondChances.shift();
        if (pause === undefined) throw this.#loginProblem("GitHub refused gh's token");
        await clock.sleep(pause);
        continue;
      }
      const next = nextTry(tries, judgement, this.options.patience);
      tries = next.tries;
      if (judgement.kind === "limited") this.quota.spentUntil = clock.now() + next.pause;
      this.options.onWait(`${next.why}; trying again in ${formatDuration(next.pause)}.`);
      await clock.sleep(next.pause);
      // A rate limit turns a request away whole, except under HTTP 200: its first mutation may have got through.
      const mayHaveWritten = judgement.kind === "outage" || reply.status === 200;
      const found = mayHaveWritten ? await write?.lookup?.() : undefined;
      if (found !== undefined) return found;
    }
  }

  /** One gh process. What stops gh before it asks GitHub would stop it again, and is thrown. */
  async #exchange({ args, stdin, cwd }: Request): Promise<Reply> {
    const { code, stdout, stderr } = await gh([...this.api, "--include", ...args], { stdin, cwd });
    const reply = parseReply(stdout, stderr);
    this.headers = reply.headers;
    if (reply.status !== 0) return reply;
    if (code === NOT_LOGGED_IN && !this.#hasWorked) throw this.#loginProblem("gh is not logged in");
    if (/error parsing "(owner|name)" value|placeholder/.test(reply.complaint)) {
      throw fatal(
        "This folder is not a checkout of a GitHub repository.\nRun polako in one, or pass --repo OWNER/NAME.",
      );
    }
    return reply;
  }

  async #pace(): Promise<void> {
    const turn = Math.max(this.quota.nextWrite, clock.now() - (this.options.burst - 1) * 1_000);
    this.quota.nextWrite = turn + 1_000;
    if (turn > clock.now()) await clock.sleep(turn - clock.now());
  }

  #loginProblem(what: string): Stop {
    const login = `gh auth login${this.host && this.host !== "github.com" ? ` --hostname ${this.host}` : ""}`;
    return fatal(`${what}.\nRun ${login}, or set GH_TOKEN.`);
  }
}

function post(path: string, body: object, method = "POST"): Request {
  return { args: [path, "--method", method, "--input", "-"], stdin: JSON.stringify(body) };
}

/** Fails unless all that GitHub held back lies at `dispensable` paths. */
function dataOf<T>(reply: Reply, dispensable = DISPENSABLE): T {
  const { data } = (reply.json ?? {}) as { data?: T };
  const isBearable = (error: GraphqlError): boolean =>
    ((error.type === "NOT_FOUND" || error.type === "FORBIDDEN") && dispensable.test(pathOf(error))) ||
    PAID_FEATURE.test(pathOf(error));
  if (!data || !errorsOf(reply).every(isBearable)) throw new Refusal(reply);
  return data;
}

function pathOf({ path = [] }: GraphqlError): string {
  return path.join(".");
}
