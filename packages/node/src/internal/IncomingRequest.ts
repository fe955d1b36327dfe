import { IncomingMessage } from "node:http"

/**
 * A request that counts as an upgrade only to WebSocket. Java's HttpClient and `curl --http2` offer `h2c` on plain
 * requests, which Node would hand to the "upgrade" listener unread. Node 20 has no `shouldUpgradeCallback`.
 */
export class IncomingRequest extends IncomingMessage {
  // Not a field, since the constructor of the base class sets it.
  declare private offersUpgrade: boolean

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === "CONNECT" || this.headers.upgrade?.toLowerCase() === "websocket")
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered
  }
}
