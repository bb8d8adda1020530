import assert from "node:assert/strict";
import { imageOf, imagesIn, servedAt, uploadId } from "./attachments.ts";

const ID = "0a1b2c3d-0000-4000-8000-0123456789ab";

Deno.test("only an upload to GitHub is fetched, and only from the address that GitHub gave that very file", () => {
  const upload = `https://github.com/user-attachments/assets/${ID}`;
  const shown = imagesIn(`![a](${upload}) <img width="9" src="${upload}"> ![b](https://example.com/${ID}.png)`);
  assert.deepEqual(shown.map(uploadId), [ID, undefined]);
  const served = `https://private-user-images.githubusercontent.com/1/2-${ID}.png?jwt=a`;
  const planted = `https://user-images.githubusercontent.com/9/9-other.png#${ID}`;
  assert.equal(servedAt(ID, `<a href="${planted}"> <img src="${served}&amp;v=1">`), `${served}&v=1`);
  assert.equal(imageOf(new TextEncoder().encode("<svg></svg>")), undefined);
});
