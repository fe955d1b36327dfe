/** Finds what a file imports, by the keywords that most languages share. */

const IMPORT =
  /^[ \t]{0,16}(?:(?:import|from|\} from|(?:pub )?(?:use|mod)|using|require\w*|# ?include)\b|export .{1,150} from |(?:const|var) .{1,100}require\(|(?:\w+ )?"[\w.\-/]+"$).{0,200}/gm
const FROM_PATH = /(?:from |require\()["']([^"']+)/
const NAME = /[\w-]+(?:(?:\.|::|\/|\\)[\w-]+)*/g
const KEYWORDS = new Set(["import", "from", "as", "pub", "use", "mod", "using", "require", "include", "static", "type"])

/** The segments, in lower case, of each name in the text's imports. A name may be a module's, or go on into one. */
export const imports = (text: string): Array<Array<string>> => {
  const lines = (text.match(IMPORT) ?? []).map((line) => FROM_PATH.exec(line)?.[1] ?? line)
  return [...new Set(lines.join("\n").toLowerCase().match(NAME))]
    .filter((name) => !KEYWORDS.has(name))
    .map((name) => name.replace(/\.(?:[cm]?[jt]sx?|h|hpp)$/, "").split(/[.:/\\]+/))
}
