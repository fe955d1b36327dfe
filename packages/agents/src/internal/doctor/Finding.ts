import { firstFew } from "@signalbox/shared/Wording"

/** One result of `doctor`. Only a fault fails the command. */
export interface Finding {
  readonly status: "ok" | "warning" | "fault"
  /** What was checked, such as "store" or "server db". */
  readonly check: string
  readonly message: string
  readonly fix?: string
}

export const ok = (check: string, message: string): Finding => ({ status: "ok", check, message })

const withFix =
  (status: Finding["status"]) =>
  (check: string, message: string, fix: string): Finding => ({ status, check, message, fix })

export const warning = withFix("warning")
export const fault = withFix("fault")

export const some = (names: ReadonlyArray<string>): string => firstFew(names, 5)
