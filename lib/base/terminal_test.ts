import assert from "node:assert/strict";
import { plain, table } from "./terminal.ts";

Deno.test("a table's columns line up, however wide the characters are", () => {
  const fourWide = ["abcd", "登录", "ｶﾞｲﾄ", "cafe\u0301", "🚀ok", "❤️ok", "👩🏽‍🚀ok", "🇩🇪ok"];
  const lines = table([...fourWide.map((title) => [title, "1"]), ["a", "100"]], "", 1).map(plain);
  assert.deepEqual(lines, [...fourWide.map((title) => `${title}    1`), "a     100"]);
});
