// Parsing and validating take longer than answering, and most queries come many times. So both are done once.
import { OverlappingFieldsCanBeMergedRule, parse, specifiedRules, validate } from "graphql";
import type { DocumentNode, GraphQLError, GraphQLSchema } from "graphql";

// gh's own queries break this rule, and GitHub lets them.
const RULES = specifiedRules.filter((rule) => rule !== OverlappingFieldsCanBeMergedRule);

const documents = new Map<string, DocumentNode>();
const lastValidIn = new Map<DocumentNode, GraphQLSchema>();

export function documentOf(query: string): DocumentNode {
  if (!documents.has(query)) documents.set(query, parse(query));
  return documents.get(query)!;
}

export function problemsOf(document: DocumentNode, schema: GraphQLSchema): object[] {
  if (lastValidIn.get(document) === schema) return [];
  const problems = validate(schema, document, RULES);
  if (problems.length === 0) lastValidIn.set(document, schema);
  return problems.map(inGitHubsWords);
}

function inGitHubsWords(error: GraphQLError): object {
  const [, fieldName, typeName] = error.message.match(/^Cannot query field "(\w+)" on type "(\w+)"/) ?? [];
  if (!fieldName) return error.toJSON();
  const message = `Field '${fieldName}' doesn't exist on type '${typeName}'`;
  return { ...error.toJSON(), message, extensions: { code: "undefinedField", typeName, fieldName } };
}
