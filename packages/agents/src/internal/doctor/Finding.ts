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

const LISTED = 5

export const some = (names: ReadonlyArray<string>): string =>
  names.slice(0, LISTED).join(", ") + (names.length > LISTED ? ` and ${names.length - LISTED} more` : "")
