/** What `gh api --include` gives for a reply. */
export function http(status, body, headers = "") {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return { code: Number(status >= 300), stdout: `HTTP/2.0 ${status}\n${headers}\r\n${text}` };
}
