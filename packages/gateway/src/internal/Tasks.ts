/** Keeps the ids of the tasks extension apart: between servers, and between principals. */
import { unescape as percentDecode } from "node:querystring"
import { type Caller, localPrincipal } from "@signalbox/core/Call"
import type { JsonObject } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"

const maxRemembered = 10_000

export interface Task {
  /** Absent where there is only one server, whose ids are kept. */
  readonly server: string | undefined
  readonly own: string
}

export class Tasks {
  private readonly started = new Recent<string, true>(maxRemembered)

  constructor(private readonly keepsIds: boolean) {}

  /** A result of this server's, with the id by which the caller will ask for the task. */
  publish(caller: Caller, server: string, holder: JsonObject): JsonObject {
    if (typeof holder.taskId !== "string") return holder
    const taskId = this.keepsIds ? holder.taskId : `${encodeURIComponent(server)}:${holder.taskId}`
    this.started.set(`${caller.principal}\n${taskId}`, true)
    return { ...holder, taskId }
  }

  /** The local user may also ask for tasks that were started before a restart. */
  locate(caller: Caller, taskId: unknown): Task | undefined {
    if (typeof taskId !== "string") return undefined
    if (caller.principal !== localPrincipal && !this.started.has(`${caller.principal}\n${taskId}`)) return undefined
    if (this.keepsIds) return { server: undefined, own: taskId }
    const [, server = "", own] = /^([^:]+):(.*)$/s.exec(taskId) ?? []
    return own === undefined ? undefined : { server: percentDecode(server), own }
  }
}
