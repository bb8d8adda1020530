// Parsing and validating take longer than answering, and most queries come many times. So both are done once.
import { OverlappingFieldsCanBeMergedRule, parse, specifiedRules, TokenKind, validate } from "graphql";
import type { DocumentNode, GraphQLError, GraphQLSchema } from "graphql";

// gh's own queries break this rule, and GitHub lets them.
const RULES = specifiedRules.filter((rule) => rule !== OverlappingFieldsCanBeMergedRule);

const documents = new Map<string, DocumentNode>();
const lastValidIn = new Map<string, GraphQLSchema>();

export function documentOf(query: string): DocumentNode {
  if (!documents.has(query)) documents.set(query, parse(query));
  return documents.get(query)!;
}

export function problemsOf(document: DocumentNode, schema: GraphQLSchema): object[] {
  const shape = shapeOf(document);
  if (lastValidIn.get(shape) === schema) return [];
  const problems = validate(schema, document, RULES);
  if (problems.length === 0) lastValidIn.set(shape, schema);
  return problems.map(inGitHubsWords);
}

/** A query less its strings and small numbers. None of the rules minds which they are. */
function shapeOf(document: DocumentNode): string {
  const words = [];
  for (let token = document.loc!.startToken.next; token; token = token.next) {
    const { kind, value } = token, isFree = kind === TokenKind.STRING || (kind === TokenKind.INT && value.length < 10);
    words.push(isFree ? kind : `${kind}:${value ?? ""}`);
  }
  return JSON.stringify(words);
}

function inGitHubsWords(error: GraphQLError): object {
  const [, fieldName, typeName] = error.message.match(/^Cannot query field "(\w+)" on type "(\w+)"/) ?? [];
  if (!fieldName) return error.toJSON();
  const message = `Field '${fieldName}' doesn't exist on type '${typeName}'`;
  return { ...error.toJSON(), message, extensions: { code: "undefinedField", typeName, fieldName } };
}
