const patienceMillis = 180_000
const maxFaultsKept = 20

/** The errors that the soak provokes. Each names its cause; any other is a fault. */
const clearErrors = {
  "upstream down": /^Server '\w+'[: ]/,
  "session expired": /^Unknown or expired session|^The session ended/,
  "events no longer kept": /^The stream cannot be resumed/
}

const textOf = ({ result, error }) => error?.message ?? result?.content?.[0]?.text ?? ""

/** Accounts for every call: it ends once, in the right answer, a clear error, or its client's own leaving. */
export class Tally {
  started = 0
  outcomes = {}
  /** The right answers, by the kind of call. */
  right = {}
  events = {}
  faults = []
  faultCount = 0
  #open = new Map()

  fault(text) {
    if (this.faultCount++ < maxFaultsKept) this.faults.push(text.slice(0, 400))
  }

  note(event) {
    this.events[event] = (this.events[event] ?? 0) + 1
  }

  /** `isRight` judges the answer. `ended` resolves to the outcome. */
  begin({ kind, label, isRight, steps }) {
    const call = {
      id: ++this.started,
      kind,
      label,
      isRight,
      steps,
      progress: 0,
      beganAt: Date.now(),
      outcome: undefined
    }
    call.ended = new Promise((resolve) => {
      call.resolve = resolve
    })
    this.#open.set(call.id, call)
    return call
  }

  /** `calls` are those that the connection has been told to expect answers to. An answer takes its call out. */
  hear(calls, message) {
    if (message.method === "notifications/progress") this.#progress(calls.get(message.params.progressToken), message)
    else if (message.method === undefined) {
      const call = calls.get(message.id)
      if (call === undefined) this.fault(`A second answer, or one to no call: ${JSON.stringify(message)}`)
      else this.#judge(call, message)
      calls.delete(message.id)
    }
  }

  end(call, outcome) {
    if (call.outcome !== undefined) return
    call.outcome = outcome
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1
    if (outcome === "right answer") this.right[call.kind] = (this.right[call.kind] ?? 0) + 1
    this.#open.delete(call.id)
    call.resolve(outcome)
  }

  fail(call, why) {
    this.fault(`Call ${call.id} (${call.label}) ${why}`)
    this.end(call, "fault")
  }

  /** Run this now and then. */
  failOverdue(now = Date.now()) {
    for (const call of this.#open.values()) if (now - call.beganAt > patienceMillis) this.fail(call, "got no answer")
  }

  #progress(call, { params }) {
    if (call === undefined) this.fault(`Progress for call ${params.progressToken} came after its answer`)
    else if (params.progress !== ++call.progress) this.fail(call, `got step ${params.progress} out of turn`)
  }

  #judge(call, answer) {
    const text = textOf(answer)
    const isError = answer.error !== undefined || answer.result.isError === true
    const clear = isError && Object.keys(clearErrors).find((name) => clearErrors[name].test(text))
    if (clear) this.end(call, clear)
    else if (answer.result?.structuredContent?.status === "running") this.end(call, "handed over to a job")
    else if (!call.isRight(text, answer)) this.fail(call, `got a wrong answer: ${JSON.stringify(answer)}`)
    else if (call.progress < (call.steps ?? 0)) this.fail(call, `got ${call.progress} of ${call.steps} steps`)
    else this.end(call, "right answer")
  }
}
