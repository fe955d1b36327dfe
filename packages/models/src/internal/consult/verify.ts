/** Checks an answer's references, and reads a review's findings. */
import type { Message } from "../../Message.js"
import { isRemote } from "../context/access.js"
import * as References from "../context/references.js"
import * as Reading from "../review/reading.js"
import type { Request, Verified } from "./Consultation.js"

/** `history` is as the model got it. A model that combines answers may cite what their authors saw. */
export const verifier =
  (request: Request, scope: References.Scope, history: ReadonlyArray<Message>, hasFiles: boolean) =>
  (text: string, messages: ReadonlyArray<Message>): Verified => {
    // The paths are then those of a machine that we cannot see.
    if (scope.guard.roots.length === 0 || (isRemote(request.key.principal) && !hasFiles)) return { notices: [] }
    const quoted = (request.sources ?? []).flatMap((turn) => turn.messages)
    const checker = References.checker(scope, [...quoted, ...history, ...messages])
    const { notices, verdicts } = References.checkAll(checker, text)
    const review = request.isReview ? Reading.read(request.model.blueprint.id, text, checker) : undefined
    // A finding carries its own mark.
    const unmarked = verdicts.filter(
      (one) => !review?.findings.some(({ line, path }) => one.path === path && one.line === line)
    )
    return {
      references:
        hasFiles || verdicts.length > 0
          ? verdicts.map(({ line, path, status }) => ({ path, line, status }))
          : undefined,
      review,
      notices: [...References.noticesOn(unmarked), ...notices]
    }
  }
