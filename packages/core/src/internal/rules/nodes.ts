/** Walks a checked CEL tree, and steps into its evaluation. The library has no public hook for that. */
import type { ASTNode } from "@marcbachmann/cel-js"

type Evaluate = (evaluator: unknown, node: unknown, scope: unknown) => unknown

interface Evaluable {
  evaluate: Evaluate
  /** A macro has an `alternate` tree or a `macro` object that is evaluated in its place. */
  readonly meta: { readonly evaluate: Evaluate; readonly alternate?: Evaluable; readonly macro?: Evaluable }
}

export const childrenOf = (node: ASTNode): ReadonlyArray<ASTNode> =>
  node.op === "value" ? [] : [node.args].flat(3).filter((part): part is ASTNode => typeof part === "object")

/** From now on the node's value is what `wrap` makes of evaluating it. */
export const around = (node: ASTNode, wrap: (evaluate: () => unknown) => unknown): void => {
  const target = node as unknown as Evaluable
  const { alternate, macro, evaluate } = target.meta
  const substitute = alternate ?? macro
  const original: Evaluate =
    substitute === undefined ? evaluate : (evaluator, _, scope) => substitute.evaluate(evaluator, substitute, scope)
  const inner = Object.hasOwn(target, "evaluate") ? target.evaluate : original
  target.evaluate = (evaluator, self, scope) => wrap(() => inner(evaluator, self, scope))
}
