import { useEffect, useState } from "preact/hooks"

/** The styles change at the same width. */
const query = "(width < 560px)"

/** Whether the window is as narrow as a phone's. */
export const useNarrow = (): boolean => {
  const [isNarrow, setNarrow] = useState(() => matchMedia(query).matches)
  useEffect(() => {
    const media = matchMedia(query)
    const listener = () => setNarrow(media.matches)
    media.addEventListener("change", listener)
    return () => media.removeEventListener("change", listener)
  }, [])
  return isNarrow
}
