const MIB = 1024 * 1024

export const limits = {
  pathLength: 4_096,
  /** Names looked at while expanding folders and globs. */
  entries: 500_000,
  files: 100_000,
  totalBytes: 1024 * MIB,
  /** A larger text is not packed, only searched. */
  fileBytes: 8 * MIB,
  largeFileBytes: 64 * MIB,
  /** A folder with more PDFs holds them as figures or test data, so they are read only by name. */
  pdfsInFolder: 20,
  /** In a folder with more files, a PDF is not worth reading on every call. It is read if the model searches. */
  filesBesidePdf: 500,
  pdfMemoryBytes: 512 * MIB,
  pdfSeconds: 20,
  totalPdfSeconds: 60,
  changedFiles: 5_000,
  /** The latest ones of a range, whose messages are sent. */
  commits: 100,
  /** Of a change and its reviewed side together, which are held in memory. */
  changeBytes: 128 * MIB,
  /** Of a file that the change leaves alone, where it must be read from git. */
  unchangedFileBytes: MIB,
  callerSeconds: 20,
  images: 20,
  depth: 100,
  imageBytes: 20 * MIB,
  totalImageBytes: 48 * MIB,
  /** What one call of a model's tools for files returns. */
  lookupTokens: 10_000,
  queryLength: 1_000,
  /** The size of a compiled regular expression, which bounds the work for each character. */
  regexSteps: 1_000,
  searchSeconds: 30
} as const

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`
