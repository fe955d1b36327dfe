export { StoreError } from "@signalbox/core/StoreError"
