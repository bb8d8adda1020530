import {
  type DocumentNode,
  executeSync,
  getOperationAST,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  Kind,
  OverlappingFieldsCanBeMergedRule,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import type { Exchange } from "../front.ts";
import { gap, type Hub, Refusal } from "../state.ts";
import type { Args, Context, View } from "./connection.ts";
import { NODE_LIMIT, priceOf } from "./cost.ts";
import { mutationRoot } from "./mutations.ts";
import { queryRoot } from "./query.ts";
import { schemaFor } from "./schema.ts";

// gh's own queries break this rule, and GitHub lets them.
const RULES = specifiedRules.filter((rule) => rule !== OverlappingFieldsCanBeMergedRule);
const ERROR_TYPES: Record<number, string> = { 403: "FORBIDDEN", 404: "NOT_FOUND" };

type Charge = (cost: number) => { limit: number; used: number; remaining: number; reset: number };

export interface Operation {
  summary: Pick<Exchange, "write" | "operation" | "fields">;
  execute(hub: Hub, login: string, charge: Charge): unknown;
}

/** Parses a request, so that it can be logged and matched before it runs. */
export function prepare(body: string): Operation {
  const invalid = (message: string): Operation => ({
    summary: { write: false, fields: [] },
    execute: () => ({ errors: [{ message }] }),
  });
  let request: { query: string; variables?: Args; operationName?: string }, document: DocumentNode;
  try {
    request = JSON.parse(body);
    document = parse(request.query);
  } catch (error) {
    return invalid((error as Error).message);
  }
  const { variables, operationName } = request;
  const operation = getOperationAST(document, operationName);
  if (!operation) return invalid("An operation name is required");
  const write = operation.operation === "mutation";
  const fields = operation.selectionSet.selections.flatMap((s) => s.kind === Kind.FIELD ? s.name.value : []);

  return {
    summary: { write, operation: operation.name?.value, fields },
    execute(hub, login, charge) {
      const schema = schemaFor(hub.scenario.schema);
      const problems = problemsOf(schema, request.query, document);
      if (problems.length > 0) return { errors: problems.map(inGitHubsWords) };
      const { cost, nodeCount } = priceOf(document, operation.selectionSet, variables ?? {});
      if (nodeCount > NODE_LIMIT) {
        const message =
          `This query requests up to ${nodeCount} possible nodes which exceeds the maximum limit of 500,000.`;
        return { errors: [{ type: "MAX_NODE_LIMIT_EXCEEDED", message }] };
      }
      if (nodeCount > (hub.repo.bearableNodes ?? Infinity)) {
        const error = { type: "RESOURCE_LIMITS_EXCEEDED", message: "Resource limits for this query exceeded." };
        return { data: { repository: null }, errors: [error] };
      }
      const quota = charge(cost), context: Context = { hub, login };
      const resetAt = new Date(quota.reset * 1000).toISOString().replace(".000", "");
      const { data, errors } = executeSync({
        schema,
        document,
        operationName,
        variableValues: variables,
        contextValue: context,
        rootValue: write ? mutationRoot(context) : queryRoot(context, { ...quota, cost, nodeCount, resetAt }),
        fieldResolver: strictResolver,
      });
      return { data, errors: errors?.map((error) => executionError(hub, error)) };
    },
  };
}

const validated = new Map<GraphQLSchema, Set<string>>();

/** Validating takes longer than answering, and most queries come many times. */
function problemsOf(schema: GraphQLSchema, query: string, document: DocumentNode): readonly GraphQLError[] {
  const valid = validated.get(schema) ?? new Set();
  const problems = valid.has(query) ? [] : validate(schema, document, RULES);
  if (problems.length === 0) validated.set(schema, valid.add(query));
  return problems;
}

function inGitHubsWords(error: GraphQLError): object {
  const [, fieldName, typeName] = error.message.match(/^Cannot query field "(\w+)" on type "(\w+)"/) ?? [];
  if (!fieldName) return error.toJSON();
  const message = `Field '${fieldName}' doesn't exist on type '${typeName}'`;
  return { ...error.toJSON(), message, extensions: { code: "undefinedField", typeName, fieldName } };
}

function executionError(hub: Hub, error: GraphQLError): object {
  const cause = error.originalError;
  if (cause instanceof Refusal) return { type: ERROR_TYPES[cause.status] ?? "UNPROCESSABLE", ...error.toJSON() };
  if (cause && !(cause instanceof GraphQLError)) hub.gaps.add(`${error.path?.join(".")} crashed: ${cause.stack}`);
  return error.toJSON();
}

/** A field that a view lacks, or an argument that its resolver never reads, is an error. */
const strictResolver: GraphQLFieldResolver<View, Context> = (view, args, { hub }, info) => {
  const name = () => `${info.parentType.name}.${info.fieldName}`;
  if (!(info.fieldName in view)) throw gap(hub, name());
  const field = view[info.fieldName];
  const given = info.fieldNodes[0]!.arguments ?? [];
  if (given.length === 0) return typeof field === "function" ? field(args, info) : field;

  const unread = new Set<string>();
  const watched = watch(args, unread, "", given.map((argument) => argument.name.value));
  const value = typeof field === "function" ? field(watched, info) : field;
  if (unread.size > 0) throw gap(hub, `${name()}(${[...unread].join(", ")})`);
  return value;
};

/** Notes in `unread` each argument that says something, until it is read. */
function watch(args: Args, unread: Set<string>, prefix: string, keys = Object.keys(args)): Args {
  const copy = { ...args };
  for (const key of keys) {
    const value = args[key];
    if (!value || value.length === 0) continue;
    unread.add(prefix + key);
    if (typeof value === "object" && !Array.isArray(value)) copy[key] = watch(value, unread, `${prefix}${key}.`);
  }
  return new Proxy(copy, {
    get(target, key) {
      unread.delete(prefix + String(key));
      return Reflect.get(target, key);
    },
  });
}
