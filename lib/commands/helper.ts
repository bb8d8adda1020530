import { forward } from "../adapters/sandbox/proxy/forwarder.ts";
import { runProxy } from "../adapters/sandbox/proxy/main.ts";
import { splice } from "../adapters/sandbox/proxy/splice.ts";

export function runHelper([role, ...args]: readonly string[]): Promise<void> {
  return role === "forwarder" ? forward(splice, args) : runProxy();
}
