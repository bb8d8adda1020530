// GitHub's schema has nearly two thousand types, and polako and gh use few. So each is parsed when it is first needed.
import * as graphql from "graphql";
import type { Scenario } from "../../scenario.ts";

type Named = graphql.GraphQLNamedType;
type Definition = { kind: string; name: string; text: string; interfaces: string[] };
type Member = graphql.FieldDefinitionNode | graphql.InputValueDefinitionNode | graphql.EnumValueDefinitionNode;

/** The types of which an older server lacks fields. */
const GROWING = ["Issue", "Mutation", "CreateIssueInput"];
const DEFINITIONS = readDefinitions();
const schemas = new Map<string, graphql.GraphQLSchema>();

/** GitHub's published schema, less the fields that the scenario's older server lacks. */
export function schemaFor({ subIssues = true, dependencies = true }: Scenario["schema"] = {}): graphql.GraphQLSchema {
  const absent = [
    ...subIssues ? [] : ["parent", "subIssues", "subIssuesSummary", "addSubIssue", "parentIssueId"],
    ...dependencies ? [] : ["blockedBy", "blocking", "issueDependenciesSummary", "addBlockedBy"],
  ];
  const key = absent.join();
  if (!schemas.has(key)) schemas.set(key, new LazySchema(absent));
  return schemas.get(key)!;
}

function readDefinitions(): Definition[] {
  // The package's own entry point builds the whole schema, so read its file instead.
  const file = Deno.readTextFileSync(new URL("schema.graphql", import.meta.resolve("@octokit/graphql-schema")));
  const undocumented = file.split('"""').filter((_, index) => index % 2 === 0).join("");
  return undocumented.split(/\n(?=[a-z])/).filter((text) => text.trim()).map((text) => {
    const [, kind = "", name = "", interfaces] = text.match(/^(\w+) (\w+)(?: implements (.*) \{)?/)!;
    return { kind, name, text, interfaces: interfaces?.split(" & ") ?? [] };
  });
}

class LazySchema extends graphql.GraphQLSchema {
  readonly #absent: string[];

  constructor(absent: string[]) {
    super({ assumeValid: true });
    this.#absent = absent;
    const types = this.getTypeMap();
    for (const type of graphql.specifiedScalarTypes) types[type.name] = type;
    for (const definition of DEFINITIONS) types[definition.name] ??= this.#build(definition);
  }

  override getQueryType() {
    return this.#named<graphql.GraphQLObjectType>("Query");
  }

  override getMutationType() {
    return this.#named<graphql.GraphQLObjectType>("Mutation");
  }

  /** No interface of GitHub's implements another. */
  override getImplementations({ name }: Named) {
    const implementing = DEFINITIONS.filter(({ interfaces }) => interfaces.includes(name));
    return { objects: implementing.map(({ name }) => this.#named<graphql.GraphQLObjectType>(name)), interfaces: [] };
  }

  #named<Type extends Named>(name: string): Type {
    return this.getType(name) as Type;
  }

  #build({ kind, name, text, interfaces }: Definition): Named {
    const node = <Node>() => graphql.parse(text, { noLocation: true }).definitions[0] as Node;
    const fields = () => {
      const { fields = [] } = node<graphql.ObjectTypeDefinitionNode>();
      return this.#members(
        fields.filter((field) => !(GROWING.includes(name) && this.#absent.includes(field.name.value))),
      );
    };
    switch (kind) {
      case "type":
        return new graphql.GraphQLObjectType({
          name,
          fields,
          interfaces: () => interfaces.map((name) => this.#named(name)),
        });
      case "interface":
        return new graphql.GraphQLInterfaceType({ name, fields });
      case "input":
        return new graphql.GraphQLInputObjectType({ name, fields });
      case "enum":
        return new graphql.GraphQLEnumType({
          name,
          values: () => this.#members(node<graphql.EnumTypeDefinitionNode>().values),
        });
      case "union":
        return new graphql.GraphQLUnionType({
          name,
          types: () => node<graphql.UnionTypeDefinitionNode>().types!.map(({ name }) => this.#named(name.value)),
        });
      case "scalar":
        return new graphql.GraphQLScalarType({ name });
      default:
        throw new Error(`The schema defines ${name} as a ${kind}, which the stage cannot build.`);
    }
  }

  /** Fields, arguments or an enum's values, in the form that a type's constructor takes. */
  #members(nodes: readonly Member[] = []): Record<string, never> {
    return Object.fromEntries(nodes.map((node) => {
      const type = "type" in node ? graphql.typeFromAST(this, node.type) : undefined;
      return [node.name.value, {
        type,
        args: "arguments" in node ? this.#members(node.arguments) : undefined,
        defaultValue: "defaultValue" in node
          ? graphql.valueFromAST(node.defaultValue, type as graphql.GraphQLInputType)
          : undefined,
        deprecationReason: graphql.getDirectiveValues(graphql.GraphQLDeprecatedDirective, node)?.reason,
      } as never];
    }));
  }
}
