/** Turns Schema's account of a failed decoding into plain problems, which never quote a value: it may be a secret. */
import { isNumber } from "@signalbox/shared/Json"
import * as Suggest from "@signalbox/shared/Suggest"
import * as Arr from "effect/Array"
import * as Option from "effect/Option"
import type * as ParseResult from "effect/ParseResult"
import * as AST from "effect/SchemaAST"
import type { KeyPath, Problem } from "./Problem.js"

const KINDS: Partial<Record<AST.AST["_tag"], string>> = {
  BooleanKeyword: "true or false",
  NumberKeyword: "a number",
  StringKeyword: "a string",
  TemplateLiteral: "a string",
  TupleType: "a list",
  TypeLiteral: "an object"
}

const alternatives = (ast: AST.AST): ReadonlyArray<AST.AST> => {
  if (AST.isUnion(ast)) return ast.types.flatMap(alternatives)
  if (AST.isRefinement(ast) || AST.isTransformation(ast)) return alternatives(ast.from)
  return AST.isUndefinedKeyword(ast) ? [] : [ast]
}

const kindOf = (value: unknown): string => {
  if (value === null || typeof value === "boolean") return String(value)
  if (isNumber(value)) return "a number"
  if (Array.isArray(value)) return "a list"
  return typeof value === "object" ? "an object" : `a ${typeof value}`
}

const mismatch = (ast: AST.AST, actual: unknown): string => {
  const allowed = alternatives(ast)
  const names = Arr.dedupe(allowed.map((one) => (AST.isLiteral(one) ? String(one) : (KINDS[one._tag] ?? String(one)))))
  const expected = names.length > 1 ? `${names.slice(0, -1).join(", ")} or ${names.at(-1)}` : names.join("")
  const words = allowed.flatMap((one) => (AST.isLiteral(one) && typeof one.literal === "string" ? [one.literal] : []))
  return typeof actual === "string" && words.length > 0
    ? `must be ${expected}.${Suggest.didYouMean(actual, words)}`
    : `must be ${expected}, not ${kindOf(actual)}.`
}

/** The message that the field's author gave it. */
const ownMessage = (issue: ParseResult.Type | ParseResult.Refinement): string | undefined => {
  const message = Option.getOrUndefined(AST.getMessageAnnotation(issue.ast))?.(issue)
  const text = typeof message === "object" && "message" in message ? message.message : message
  return typeof text === "string" ? text : undefined
}

/** Schema's own filters describe themselves in lower case, as "a positive number"; our descriptions are sentences. */
const unmet = (ast: AST.AST): string => {
  const description = Option.getOrElse(AST.getDescriptionAnnotation(ast), () => "")
  return /^[a-z]/.test(description) ? `must be ${description}.` : `is not valid. ${description}`.trim()
}

const unknownKey = (key: string, parent: AST.AST | undefined): string => {
  const known = parent === undefined ? [] : AST.getPropertySignatures(parent).map(({ name }) => String(name))
  return `unknown key.${Suggest.didYouMean(key, known) || (known.length > 0 ? ` Known here: ${known.join(", ")}.` : "")}`
}

/** Whether the value is not even of the right kind, so that this member of a union is not the one meant. */
const isWrongKind = (issue: ParseResult.ParseIssue): boolean => {
  if (issue._tag === "Refinement") return issue.kind === "From" && isWrongKind(issue.issue)
  if (issue._tag === "Transformation") return issue.kind === "Encoded" && isWrongKind(issue.issue)
  if (issue._tag === "Composite") return AST.isUnion(issue.ast) && Arr.ensure(issue.issues).every(isWrongKind)
  return issue._tag === "Type"
}

/** Of a union's members, reports on the one that the value comes nearest to. */
const explainUnion = (issue: ParseResult.Composite, path: KeyPath): ReadonlyArray<Problem> => {
  const issues = Arr.ensure(issue.issues)
  const near = issues.filter((one) => !isWrongKind(one)).map((one) => explain(one, path))
  if (near.length > 0) return near.reduce((best, problems) => (problems.length < best.length ? problems : best))
  const meant = issues.filter((one) => !(one._tag === "Type" && AST.isUndefinedKeyword(one.ast)))
  const only = meant.length === 1 && alternatives(issue.ast).length === 1 ? meant[0] : undefined
  return only === undefined ? [{ path, message: mismatch(issue.ast, issue.actual) }] : explain(only, path)
}

export const explain = (
  issue: ParseResult.ParseIssue,
  path: KeyPath = [],
  parent?: AST.AST
): ReadonlyArray<Problem> => {
  const here = (message: string) => [{ path, message }]
  switch (issue._tag) {
    case "Pointer": {
      const keys = Arr.ensure(issue.path).map((key) => (typeof key === "number" ? key : String(key)))
      return explain(issue.issue, [...path, ...keys], parent)
    }
    case "Composite":
      if (AST.isUnion(issue.ast)) return explainUnion(issue, path)
      return Arr.ensure(issue.issues).flatMap((one) => explain(one, path, issue.ast))
    case "Refinement": {
      if (issue.kind === "From") return explain(issue.issue, path)
      const own = ownMessage(issue)
      if (own !== undefined) return here(own)
      const unexplained = issue.issue._tag === "Type" && issue.issue.message === undefined
      return unexplained
        ? here(issue.actual === "" ? "must not be empty." : unmet(issue.ast))
        : explain(issue.issue, path)
    }
    case "Transformation":
      return explain(issue.issue, path)
    case "Type":
      return here(issue.message ?? ownMessage(issue) ?? mismatch(issue.ast, issue.actual))
    case "Missing":
      return here("is required.")
    case "Unexpected":
      return here(typeof path.at(-1) === "number" ? "is one item too many." : unknownKey(String(path.at(-1)), parent))
    case "Forbidden":
      return here(issue.message ?? "is not allowed.")
  }
}
