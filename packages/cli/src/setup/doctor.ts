/** Prints the findings of `signalbox doctor`. */
import * as Doctor from "@signalbox/agents/Doctor"
import { Reported } from "@signalbox/runtime/Failure"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"
import * as Terminal from "../Terminal.js"

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const

const show = ({ status, check, message, fix }: Doctor.Finding): Effect.Effect<void> => {
  const text = fix === undefined ? message : `${message}\nFix: ${fix}`
  return Output.printStyled(
    [COLOURS[status], status.padEnd(9)],
    ["bold", `${Output.oneLine(check)}: `],
    ["plain", text.replaceAll("\n", `\n${" ".repeat(11)}`)]
  )
}

export const doctor = Effect.fnUntraced(function* (args: Omit<Doctor.Options, "track"> & { readonly json: boolean }) {
  const waiting: Array<string> = []
  const track: Doctor.Options["track"] = (label) => (check) =>
    Effect.acquireUseRelease(
      Effect.sync(() => waiting.push(label)),
      () => check,
      () => Effect.sync(() => waiting.splice(waiting.indexOf(label), 1))
    )
  const findings = yield* Doctor.check({ ...args, track }).pipe(
    Terminal.withProgress(() => `Checking ${waiting.join(", ")}`)
  )
  const faults = findings.filter(({ status }) => status === "fault").length
  const warnings = findings.filter(({ status }) => status === "warning").length
  if (args.json) yield* Output.json({ ok: faults === 0, findings })
  else {
    yield* Effect.forEach(findings, show)
    yield* Output.print(`\n${counted(faults, "fault")}, ${counted(warnings, "warning")}.`)
  }
  if (faults > 0) return yield* new Reported()
})
