const MIB = 1024 * 1024

export const limits = {
  pathLength: 4_096,
  /** Names looked at while expanding folders and globs. */
  entries: 500_000,
  files: 100_000,
  totalBytes: 1024 * MIB,
  fileBytes: 8 * MIB,
  depth: 100,
  imageBytes: 20 * MIB,
  totalImageBytes: 48 * MIB,
  /** What one call of `read_file` or `search_files` returns. */
  lookupTokens: 10_000
} as const

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`
