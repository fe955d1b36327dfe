import type { Me } from "../../api/Shapes.js"

export interface ViewProps {
  readonly me: Me
  /** The key of the selected row. */
  readonly item: string | undefined
}
