/** The program, if SIGNALBOX_TEST_PGBOUNCER names it. */
export const pgbouncer: string | undefined

/** `url` is that of `target`, through a PgBouncer that has its defaults but for `settings`. */
export function startPgBouncer(
  target: string,
  ...settings: ReadonlyArray<string>
): Promise<{ readonly url: string; readonly stop: () => Promise<void> }>
