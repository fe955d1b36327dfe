/** What the ranking knows of a file whatever the question, so that it can be kept from one call to the next. */
import type { Entry } from "../../../FileIndex.js"
import { type Kind, kindOf, LAST } from "./kinds.js"
import * as Profile from "./profile.js"
import * as Terms from "./terms.js"

export interface File extends Omit<Entry, "profile"> {
  readonly profile: Profile.Profile
  /** Relative to the root, with forward slashes. */
  readonly name: string
  readonly kind: Kind
  /** The name up to its last slash. */
  readonly folder: string
  /** The rest of the name, in lower case. */
  readonly base: string
  /** The name in lower case, split at slashes, without its extension or a last part such as `index`. */
  readonly module: ReadonlyArray<string>
  /** The distinct terms of the module's last part. */
  readonly moduleTerms: ReadonlyArray<Terms.Term>
  /** The name up to that part. */
  readonly moduleFolder: string
  /** That part without a word such as `test`, so that a test and its subject have the same. */
  readonly subject: string
}

/** Such a file stands for its folder. */
const ENTRY_POINT = /^(?:index|__init__|mod)$/
const TEST_AFFIX = /^test[_-]?|[._-]?(?:tests?|spec)$/g

const withoutExtension = (segment: string): string => {
  const dot = segment.lastIndexOf(".")
  return dot > 0 ? segment.slice(0, dot) : segment
}

export const make = (name: string, { path, stamp, tokens, withheld, profile: stored }: Entry): File => {
  const profile = Profile.decode(stored)
  const byName = kindOf(name)
  const kind = profile.isGenerated && !LAST.has(byName) ? "generated" : byName

  const folder = name.slice(0, name.lastIndexOf("/") + 1)
  const module = name.toLowerCase().split("/")
  const base = module.pop() ?? ""
  const stem = withoutExtension(base)
  const isEntryPoint = folder !== "" && ENTRY_POINT.test(stem)
  if (!isEntryPoint) module.push(stem)

  const spelt = isEntryPoint ? folder.slice(0, -1) : name
  const moduleFolder = spelt.slice(0, spelt.lastIndexOf("/") + 1)
  const moduleTerms = [...new Set(Terms.of(withoutExtension(spelt.slice(moduleFolder.length)).replaceAll("-", "_")))]
  const subject = (module.at(-1) ?? "").replace(TEST_AFFIX, "")
  return {
    path,
    stamp,
    tokens,
    withheld,
    profile,
    name,
    kind,
    folder,
    base,
    module,
    moduleTerms,
    moduleFolder,
    subject
  }
}
