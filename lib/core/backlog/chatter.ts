/** Tells a comment that asks nothing of polako. In doubt it is feedback: a needless run is cheaper than a lost request. */
import { anyOf } from "../../base/text/pattern.ts";
import { sameName } from "../../base/text/words.ts";

const LONGEST = 400;
const QUOTED = /^ {0,3}>.*$/gm;
const HIDDEN = /<!--[^]{0,4000}?-->/g;
const MENTION = /@[\w-]+(?:\/[\w.-]+|\[bot\])?/g;
const PICTURE = /!\[[^\]]*\]\([^)]*\)|<img [^>]*>/g;
const EMOJI = /:[\w+-]+:|\+1\b|\+100\b|<3/g;
const DISAPPROVAL = /\?|👎|❌|:-1:|:x:|:thumbsdown:|(?<![\w-])-1\b/u;

/** A comment of these words alone is a pleasantry, if it has one of the first kind. */
const KIND_WORDS = wordsOf(
  `lgtm sgtm thanks thank thx ty tysm cheers nice great good awesome excellent perfect cool neat
  beautiful amazing fantastic brilliant lovely love wonderful superb sweet solid fine ok okay approved approve approving ack
  ship shipit shipping merging kudos bravo congrats yay woohoo wow appreciated appreciate well sense gotcha understood noted`,
);
const FILLERS = wordsOf(
  `a an the this that it its is s m ll i me my you your we all to for of on from by so very really much
  many lot lots and now too again here there looks look looking looked sounds seems works worked work job stuff one catch
  done fix fixes fixing change changes update pr patch quick fast turnaround makes will go ready side end everyone team polako`,
);

const COMMAND = anyOf({
  slash: /^\/(?!polako\b)[a-z][\w-]*(?: +[\w@:=./,-]+){0,2}$/,
  bors: /^bors:? +(?:r[+=-]|try|merge|retry|delegate|cancel|ping)\S*$/,
  jenkins: /^(?:jenkins,? )?(?:(?:re)?test this(?: please)?|ok to test|recheck|rebuild)\.?$/,
  reviewer: /^r\? +@?[\w/-]+$/,
}, "i");
/** `@ann, can you look?`, `cc @ann` and `What do you think, @ann?`, but not `@ann is right: rename it`. */
const TO_SOMEONE = anyOf({
  opens:
    /^(?:(?:hey|hi|cc|\/cc|fyi|ping|ptal)[:,]? +)?@[\w/[\]-]+(?![\w/[\]-]|['’]s| (?:is|was|has|and I|said|suggest|point|made|asked))/,
  closes: /^[^\n.!?]{0,200}, +@[\w/-]+\s*\?$/,
}, "i");

/** Whether it is only praise, thanks, a command to a bot or a remark to someone other than the operator. */
export function isChatter(body: string, viewer: string): boolean {
  const text = body.replace(HIDDEN, "").replace(QUOTED, "").trim();
  const isToUs = /(?<![\w/.-])@?polako\b/i.test(text) ||
    (text.match(MENTION) ?? []).some((mention) => sameName(mention.slice(1), viewer));
  if (!isToUs && TO_SOMEONE.test(text)) return true;
  if (text.length > LONGEST) return false;
  return text.split("\n").map((line) => line.trim()).every((line) => COMMAND.test(line) || isPleasantry(line));
}

function isPleasantry(line: string): boolean {
  const bare = line.replace(PICTURE, "");
  // A picture alone may be a screenshot of a fault, and a fence may suggest that a line be deleted.
  if (DISAPPROVAL.test(bare) || /```|~~~/.test(bare)) return false;
  const words = bare.replace(/\bcc\b(?=:? +@)/gi, "").replace(MENTION, "").replace(EMOJI, "").toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0) return bare === line;
  // `fix this, thanks` is a request.
  if (/(?:^|[.,!;:] *|\b(?:to|and|you|now) )(?:fix|change|update|look at|work on)\b/i.test(bare)) return false;
  return words.some((word) => KIND_WORDS.has(word)) && words.every((word) => KIND_WORDS.has(word) || FILLERS.has(word));
}

function wordsOf(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}
