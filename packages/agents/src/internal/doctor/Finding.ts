/** One result of `doctor`. Only a fault fails the command. */
export interface Finding {
  readonly status: "ok" | "warning" | "fault"
  /** What was checked, such as "store" or "server db". */
  readonly check: string
  readonly message: string
  readonly fix?: string
}

export const ok = (check: string, message: string): Finding => ({ status: "ok", check, message })

export const warning = (check: string, message: string, fix: string): Finding => ({
  status: "warning",
  check,
  message,
  fix
})

export const fault = (check: string, message: string, fix: string): Finding => ({
  status: "fault",
  check,
  message,
  fix
})

const LISTED = 5

export const some = (names: ReadonlyArray<string>): string =>
  names.slice(0, LISTED).join(", ") + (names.length > LISTED ? ` and ${names.length - LISTED} more` : "")
