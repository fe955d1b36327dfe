// Vitest's global set-up: end-to-end tests run the built command, so it must match the sources.
import { buildPrograms } from "../../scripts/build.mjs"

export const setup = buildPrograms
