import * as fc from "fast-check";

// deno-fmt-ignore
const FRAGMENTS = [
  "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "a", "word", "`", "``", "```", "\n```\n", "~~~", "\\", "<", ">", "<!--", "-->",
  "<!", "<?", "-", "- ", "> ", "1. ", "# ", "|", "\n-|-\n", "[", "]", "![", "!", "](", "(", ")", '"', "'", "[a]", "[a]: ", "[^a]",
  ":", "<div>", "</div>", "<b x=", "<a href='/x'>", "</a>", "<svg>", "</svg>", "<script>", "</script>", "&", "&#", "8203;", "&zwj;",
  "\u200b", "\u200d", "\ufe0f", "\ufeff", "\u{e0041}", "😀", "ی", "http://a.b/", "@", "@ana", "fixes ", "#1", "Park:",
  "Blocked by", "Proposed by", "polako", "made-up-secret-value",
];

/** Text that is thick with the characters that Markdown gives a meaning. */
export const markdownSoup = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" })
  .map((parts) => parts.join(""));
