/** Which files are people's own source code. It names what is not, so that an unknown language still counts. */
import { anyOf } from "../text/pattern.ts";

// deno-fmt-ignore
const NOT_CODE = new Set((
  "md mdx markdown rst txt adoc org tex bib rtf pod man 1 html htm xhtml css scss sass less styl svg xml xsd xsl xaml plist " +
  "json jsonc json5 jsonl ndjson geojson yaml yml toml ini cfg conf properties env csv tsv dat log sql ipynb gyp gypi " +
  "po pot resx strings xlf map snap golden patch diff lock lockb sum pem crt pbxproj csproj vcxproj sln storyboard xib " +
  "png jpg jpeg gif ico webp pdf zip gz jar wasm woff woff2 ttf mp3 mp4 obj"
).split(" "));

const FOREIGN_FOLDER = anyOf({
  installed: /(?:^|\/)(?:node_modules|bower_components|deps|pods|site-packages|\.?venv|\.yarn)\//,
  copied: /(?:^|\/)(?:_?vendor(?:ed|s)?|third[_-]?party|3rdparty|externals?)\//,
  generated: /(?:^|\/)(?:dist|_*generated_*|gen|migrations)\//,
  builtAtRoot: /^(?:build|out|target)\//,
}, "i");
const MADE_FILE = anyOf({
  bundled: /[.-](?:min|bundle|umd)\.\w+$/,
  generated: /[._](?:pb|pb2|pb2_grpc|g|gen|generated|designer|freezed)\.\w+$/,
  byBuildTool: /(?:^|\/)(?:zz_generated|\.pnp\.|configure$|gradlew|mvnw)/,
}, "i");
const MADE_HEADER = anyOf({
  warning: /@generated|do not (?:edit|modify)/,
  generated: /auto-?generated|(?:file|code) (?:is |was )?(?:\w+ )?generated|generated (?:by|from|with)\b/,
  libraryBanner: /\bv\d+\.\d+\.\d+.*(?:\(c\)|licen[sc]e)/,
}, "i");
const COMPILED = anyOf({
  moduleFlag: /^Object\.defineProperty\(exports, "__esModule"/,
  helper: /^var __\w+ = (?:\(this && |Object\.)/,
}, "m");
const COMMENT = /^\s*(?:\/[/*]|[*#;%]|--|"""|<!--)/;
const ASIDE = anyOf({
  testFolder: /(?:^|\/)(?:_*tests?_*|specs?|e2e|testdata|_*fixtures?_*|_*mocks?_*|bench(?:marks?|es)?)\//,
  exampleFolder: /(?:^|\/)(?:examples?|samples?|demos?|docs?)\//,
  translations: /(?:^|\/)(?:locales?|i18n)\//,
  testFile: /(?:^|\/)test_|[._-](?:tests?|spec|stories|bench)(?:-d)?\.\w+$/,
  declarations: /\.d\.[cm]?ts$/,
}, "i");

/** With longer lines than this on average, a file is minified. */
const MAX_MEAN_LINE = 200;

export function isCodePath(path: string): boolean {
  const extension = /[^/]\.([^./]+)$/.exec(path)?.[1]?.toLowerCase();
  return extension !== undefined && !NOT_CODE.has(extension) && !FOREIGN_FOLDER.test(path) && !MADE_FILE.test(path);
}

/** Binary, generated or minified, whatever its name. */
export function isMachineMade(text: string): boolean {
  if (text.includes("\0") || /\n\/\/# sourceMappingURL=/.test(text.slice(-500))) return true;
  const head = text.slice(0, 1_500);
  const comments = head.split("\n", 20).filter((line) => COMMENT.test(line)).join("\n");
  return COMPILED.test(head) || MADE_HEADER.test(comments) || text.length / text.split("\n").length > MAX_MEAN_LINE;
}

/** Tests, examples, translations and declarations: long and repetitive by nature, and fine that way. */
export function isAside(path: string): boolean {
  return ASIDE.test(path) || /\w(?:Tests?|Spec)\.\w+$/.test(path);
}
