/** Says in words why a value does not fit a Schema. */
import { objectOrEmpty } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import { shorten } from "@signalbox/shared/Wording"
import * as Arr from "effect/Array"
import * as ParseResult from "effect/ParseResult"
import * as AST from "effect/SchemaAST"

const maxProblems = 10
const maxLength = 300

/** The words for each JSON Schema keyword that a refinement can stand for. */
const constraints: Readonly<Record<string, (limit: unknown) => string>> = {
  type: (type) => (type === "integer" ? "an integer" : `${type}`),
  minimum: (limit) => `at least ${limit}`,
  maximum: (limit) => `at most ${limit}`,
  exclusiveMinimum: (limit) => `more than ${limit}`,
  exclusiveMaximum: (limit) => `less than ${limit}`,
  multipleOf: (factor) => `a multiple of ${factor}`,
  minLength: (limit) => `at least ${limit} character(s)`,
  maxLength: (limit) => `at most ${limit} character(s)`,
  minItems: (limit) => `at least ${limit} item(s)`,
  maxItems: (limit) => `at most ${limit} item(s)`,
  pattern: (pattern) => `a string that matches ${pattern}`
}

const constraintOf = ({ annotations }: AST.Refinement): string | undefined => {
  const keywords = Object.entries(objectOrEmpty(annotations[AST.JSONSchemaAnnotationId]))
  const words = keywords.flatMap(([keyword, limit]) => constraints[keyword]?.(limit) ?? [])
  if (words.length > 0) return words.join(" and ")
  // Effect's other filters have their name as a title. A user's own has only what the user wrote.
  return AST.SchemaIdAnnotationId in annotations ? (annotations[AST.TitleAnnotationId] as string) : undefined
}

/** What a value must be, whatever the Schema is called or described as. */
const shapeOf = (ast: AST.AST): string => {
  switch (ast._tag) {
    case "Refinement":
    case "Transformation":
      return shapeOf(ast.from)
    case "Suspend":
      return shapeOf(ast.f())
    case "Union":
      return [...new Set(ast.types.map(shapeOf))].join(" | ")
    case "Literal":
      return String(new AST.Literal(ast.literal))
    case "Enums":
      return ast.enums.map(([, value]) => JSON.stringify(value)).join(" | ")
    case "TemplateLiteral":
      return String(new AST.TemplateLiteral(ast.head, ast.spans))
    case "TupleType":
      return "array"
    case "TypeLiteral":
      return "object"
    default:
      return ast._tag.endsWith("Keyword") ? ast._tag.replace("Keyword", "").toLowerCase() : String(ast)
  }
}

/** Effect words what it expected by the Schema's description, which tells what a value is for and not what fits. */
const withConstraints = (issue: ParseResult.ParseIssue): ParseResult.ParseIssue => {
  switch (issue._tag) {
    case "Type": {
      const expected = issue.ast._tag === "Refinement" ? constraintOf(issue.ast) : shapeOf(issue.ast)
      if (expected === undefined) return issue
      const names = { [AST.IdentifierAnnotationId]: expected, [AST.DescriptionAnnotationId]: expected }
      return { ...issue, ast: AST.annotations(issue.ast, names) }
    }
    case "Pointer":
    case "Refinement":
    case "Transformation":
      return { ...issue, issue: withConstraints(issue.issue) }
    case "Composite":
      return { ...issue, issues: Arr.map(Arr.ensure(issue.issues) as Arr.NonEmptyArray<typeof issue>, withConstraints) }
    default:
      return issue
  }
}

const problemsOf = (issue: ParseResult.ParseIssue) => ParseResult.ArrayFormatter.formatIssueSync(withConstraints(issue))

/** A union fails once for each of its members: "Expected a, actual c", "Expected b, actual c". */
const joinExpectations = (messages: ReadonlyArray<string>): string => {
  const parts = messages.map((message) => /^Expected (.*?), actual (.*)$/s.exec(message))
  const expected = new Set(parts.flatMap((part) => (part === null || part[1] === "undefined" ? [] : [part[1]])))
  return parts[0] && expected.size > 1
    ? `Expected ${[...expected].join(" or ")}, actual ${parts[0][2]}`
    : (messages[0] ?? "")
}

/** What is wrong with some arguments, a line for each parameter. */
export const explainAll = (
  all: ReadonlyArray<ParseResult.ArrayFormatterIssue>,
  known: ReadonlyArray<string>
): string => {
  let needsList = false
  const lines = Object.values(Arr.groupBy(all, ({ path }) => `.${path.map(String).join(".")}`))
    .slice(0, maxProblems)
    .map((issues) => {
      const { _tag, path } = issues[0]
      const name = path.map(String).join(".")
      if (_tag === "Unexpected" && path.length === 1) {
        const guess = didYouMean(name, known)
        needsList ||= guess === ""
        return `Unknown parameter '${shorten(name, maxLength)}'.${guess}`
      }
      if (_tag === "Missing") return `Parameter '${name}' is required.`
      const message = shorten(joinExpectations(issues.map((each) => each.message)), maxLength)
      return name === "" ? message : `Parameter '${shorten(name, maxLength)}': ${message}`
    })
  return [...lines, ...(needsList ? [`The parameters are: ${known.join(", ") || "none"}.`] : [])].join("\n")
}

export const explain = (issue: ParseResult.ParseIssue, known: ReadonlyArray<string>): string =>
  explainAll(problemsOf(issue), known)

/** Ends a sentence that begins with the name of a result. */
export const firstProblem = (issue: ParseResult.ParseIssue): string => {
  const [first] = problemsOf(issue)
  const place = first?.path.length ? ` at ${first.path.map(String).join(".")}` : ""
  return `is not as expected${place}: ${shorten(first?.message ?? "", maxLength)}`
}
