import { type DocumentNode, executeSync, getOperationAST, GraphQLError, Kind } from "graphql";
import type { Exchange } from "../front.ts";
import type { Balance } from "../quota.ts";
import { type Hub, Refusal, timestamp } from "../state.ts";
import { contextFor } from "./context.ts";
import { NODE_LIMIT, priceOf } from "./cost.ts";
import { documentOf, problemsOf } from "./document.ts";
import { mutationRoot } from "./mutations.ts";
import { queryRoot } from "./query.ts";
import { schemaFor } from "./schema.ts";
import { strictResolver } from "./strict.ts";
import type { Args } from "./view.ts";

const ERROR_TYPES: Record<number, string> = { 403: "FORBIDDEN", 404: "NOT_FOUND" };

export interface Operation {
  summary: Pick<Exchange, "write" | "operation" | "fields">;
  execute(hub: Hub, login: string, charge: (cost: number) => Balance): unknown;
}

/** Parses a request, so that it can be logged and matched before it runs. */
export function prepare(body: string): Operation {
  let request: { query: string; variables?: Args; operationName?: string }, document: DocumentNode;
  try {
    request = JSON.parse(body);
    document = documentOf(request.query);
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
      const problems = problemsOf(document, schema);
      if (problems.length > 0) return { errors: problems };
      const price = priceOf(document, operation.selectionSet, variables ?? {});
      const refusal = refusalOfSize(hub, price.nodeCount);
      if (refusal) return refusal;

      const balance = charge(price.cost), context = contextFor(hub, login);
      const rateLimit = { ...balance, ...price, resetAt: timestamp(balance.reset * 1000) };
      const { data, errors } = executeSync({
        schema,
        document,
        operationName,
        variableValues: variables,
        contextValue: context,
        rootValue: write ? mutationRoot(context) : queryRoot(context, rateLimit),
        fieldResolver: strictResolver,
      });
      return { data, errors: errors?.map((error) => executionError(hub, error)) };
    },
  };
}

function invalid(message: string): Operation {
  return { summary: { write: false, fields: [] }, execute: () => ({ errors: [{ message }] }) };
}

function refusalOfSize(hub: Hub, nodeCount: number): object | undefined {
  if (nodeCount > NODE_LIMIT) {
    const message = `This query requests up to ${nodeCount} possible nodes which exceeds the maximum limit of 500,000.`;
    return { errors: [{ type: "MAX_NODE_LIMIT_EXCEEDED", message }] };
  }
  if (nodeCount > (hub.repo.timelyNodes ?? Infinity)) {
    const message = "Something went wrong while executing your query. This may be the result of a timeout.";
    return Response.json({ data: null, errors: [{ message }] }, { status: 502 });
  }
  if (nodeCount <= (hub.repo.bearableNodes ?? Infinity)) return undefined;
  const error = { type: "RESOURCE_LIMITS_EXCEEDED", message: "Resource limits for this query exceeded." };
  return { data: { repository: null }, errors: [error] };
}

function executionError(hub: Hub, error: GraphQLError): object {
  const cause = error.originalError;
  if (cause instanceof Refusal) return { type: ERROR_TYPES[cause.status] ?? "UNPROCESSABLE", ...error.toJSON() };
  if (cause && !(cause instanceof GraphQLError)) hub.gaps.add(`${error.path?.join(".")} crashed: ${cause.stack}`);
  return error.toJSON();
}
