import * as Context from "effect/Context"

/** The project that a Server works for. Its approvals count in no other. It is read when the Server is made. */
export class Project extends Context.Reference<Project>()("signalbox/Project", {
  defaultValue: (): string | undefined => undefined
}) {}
