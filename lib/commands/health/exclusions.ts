/** Which files are people's own source code. It names what is not, so that an unknown language still counts. */
import { anyOf } from "../../base/text/pattern.ts";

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
/** What a file says of itself. Its comments may well speak of other things that are generated, or not modified. */
const MADE_HEADER = anyOf({
  tag: /@generated|<auto-?generated/,
  warning: /do not edit(?! \w)|do not (?:edit|modify) (?:this file|(?:it )?(?:by hand|manually|directly))/,
  warningWithReason: /generated\b.{0,80}do not (?:edit|modify)|do not (?:edit|modify).{0,80}generated/,
  thisFile:
    /\bthis (?:\w+ )?(?:file|code|class|module|header|script) (?:is |was |has been )(?:\S+ ){0,2}(?:auto-?)?generated/,
  sourceAndTool: /generated from \S+ (?:by|with|using) \S/,
  thisIs: /\bthis is (?:an? )?(?:\w+[ -]|auto)?generated (?:\w+ )?(?:file|code)/,
  label:
    /^\W*(?:(?:this )?(?:file|code) (?:\w+[ -]|auto)?generated|auto-?generated(?! \w)|(?:auto-?)?generated (?:file|code)(?! \w))/,
  libraryBanner: /\bv\d+\.\d+\.\d+.*(?:\(c\)|licen[sc]e)/,
}, "im");
/** Only where a sentence begins: at the very start, or with a capital. */
const MADE_BY = anyOf({
  first: /^\W*(?:auto-?|automatically )?generated (?:by|from|with)\b/,
  capital: /\b(?:Generated|Auto(?:matically)?[ -]?generated) (?:automatically )?(?:by|from|with)\b/,
  capitals: /GENERATED (?:BY|FROM|WITH)\b/,
});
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

const ASIDE_BY_CAPITAL = anyOf({ testClass: /\w(?:Tests?|Spec)\.\w+$/, testSources: /(?:^|\/)src\/\w+Test\// });
/** These folders spell a package's name, such as `com.example.demo`, and say nothing of what the code is for. */
const PACKAGE_FOLDERS = /(?<=(?:^|\/)src\/\w+\/(?:java|kotlin|scala|groovy)\/).*\//;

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
  if (COMPILED.test(head) || MADE_HEADER.test(comments) || MADE_BY.test(comments)) return true;
  return text.length / text.split("\n").length > MAX_MEAN_LINE;
}

/** Tests, examples, translations and declarations: long and repetitive by nature, and fine that way. */
export function isAside(path: string): boolean {
  return ASIDE.test(path.replace(PACKAGE_FOLDERS, "")) || ASIDE_BY_CAPITAL.test(path);
}
