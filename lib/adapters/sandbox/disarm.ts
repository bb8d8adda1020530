/**
 * Makes a workspace safe for a person's own git, which runs unconfined, and changes nothing that could be committed.
 *
 * A `.git` keeps only the settings that name no program, and runs no hook. A bare repository may be a test's fixture and so
 * part of the project. If it could run something, it is sealed: git refuses a repository whose `commondir` is a folder, and
 * this folder ignores itself. polako's next git step puts its own settings back, and takes the seals off.
 */
import { SEALS } from "../../engine/ports/sandbox.ts";

const NAME = "[A-Za-z0-9._/-]+";
/** With a second `=`, a line could pass for a setting that it is not. */
const VALUE = String.raw`[^="\\]*`;
const SWITCHES = [
  "core[.](repositoryformatversion|bare|filemode|ignorecase|precomposeunicode|logallrefupdates|symlinks)",
  "core[.](autocrlf|eol|safecrlf|quotepath|compression)|gc[.]auto|pull[.](rebase|ff)",
  "extensions[.](objectformat|refstorage)|user[.](name|email)",
  `remote[.]${NAME}[.]fetch|branch[.]${NAME}[.](remote|merge)`,
].join("|");
/** A push to a path would run the hooks that lie there, and another scheme names a program. */
const URL = `((https://|ssh://git@)[A-Za-z0-9.-]+(:[0-9]+)?/|git@[A-Za-z0-9.-]+:)${NAME}`;
const KEPT = `(${SWITCHES})=${VALUE}|remote[.]${NAME}[.]url=${URL}`;
/** A bare repository needs no seal if it has no hook and only these. */
const HARMLESS = `(${SWITCHES}|remote[.]${NAME}[.](url|mirror))=${VALUE}`;

/** Turns a listing into a config. git takes the name of a remote that has no URL for a path, so what names one goes. */
const AS_CONFIG = String.raw`{
  section = name = key = $1
  sub(/[.].*/, "", section); sub(/.*[.]/, "", key); sub(/^[^.]*[.]/, "", name); sub(/[.]?[^.]*$/, "", name)
  if (key == "url") remotes[name]
  if ((key == "fetch" && !(name in remotes)) || (key == "remote" && !($2 in remotes))) next
  printf "[%s%s] %s = \"%s\"\n", section, (name == "" ? "" : " \"" name "\""), key, $2
}`;

const LFS = `[filter "lfs"]
clean = git-lfs clean -- %f
smudge = git-lfs smudge -- %f
process = git-lfs filter-process`;

/**
 * `$0` is the workspace. A link counts as there, since it may lead somewhere outside the sandbox. Files are compared byte
 * for byte, since the shell drops bytes that git heeds.
 */
const JUDGE = String.raw`has() { [ -e "$1" ] || [ -L "$1" ]; }
is_file() { [ -f "$1" ] && [ ! -L "$1" ]; }
holds() { is_file "$1" && printf '%s\n' "$2" | cmp -s - "$1"; }
is_repository() {
  has "$1/commondir" || { has "$1/objects" && has "$1/refs"; } || return
  [ -L "$1/HEAD" ] || { [ -f "$1/HEAD" ] && { grep -aEqs '^(ref:|[0-9a-fA-F]{40})' "$1/HEAD"; [ $? != 1 ]; }; }
}
is_harmless() {
  ! has "$1/commondir" && [ ! -L "$1/hooks" ] || return
  ! has "$1/hooks" || ! ls "$1/hooks/" 2>&1 | grep -qv '\.sample$' || return
  has "$1/config" || return 0
  is_file "$1/config" && settings=$(git config -f "$1/config" --list) && ! printf %s "$settings" | grep -aEvqx '${HARMLESS}'
}
is_own_worktree() {
  is_file "$1" && target=$(head -c 4096 "$1" | sed 's/^gitdir: //') && holds "$1" "gitdir: $target" || return
  case $target in *[[:cntrl:]]*) false ;; "$0"/.git/worktrees/*) [ "$(cd "$target" && pwd -P)" = "$target" ] ;; *) false ;; esac
}`;

const ACT = String.raw`strip() {
  chmod u+rwx "$1"
  rm -rf "$1/commondir" "$1/config.worktree"
  settings=$([ -f "$1/config" ] && git config -f "$1/config" --list)
  [ -L "$1/config" ] || chmod -R u+rwX "$1/config"
  rm -rf "$1/config"
  { printf '%s\n' "$settings" | grep -aEx '${KEPT}' | awk -F= '${AS_CONFIG}'
    case $settings in *filter.lfs.*) echo '${LFS}' ;; esac
    echo '[core] hooksPath = /dev/null'; } >"$1/config"
}
seal() {
  [ -L "$1/commondir" ] || [ ! -d "$1/commondir" ] || return
  seal=$(mktemp -d "$1/seal.XXXXXX") || return
  printf '# polako keeps git out of this repository, which could run a program.\n*\n' >"$seal/.gitignore"
  ! has "$1/commondir" || mv "$1/commondir" "$seal/was"
  mv "$seal" "$1/commondir"
  is_file "$0/${SEALS}" || rm -rf "$0/${SEALS}"
  printf '%s\0' "$1/commondir" >>"$0/${SEALS}"
}`;

/**
 * PATH…: each a `.git`, or a `HEAD` that may lie in a repository. Whether its case matters is the file system's to say. git
 * runs in the root folder, so that it obeys none of them.
 */
const EACH = `${JUDGE}
${ACT}
cd /
for path; do
  folder=\${path%/*}
  case $path in
  */.[Gg][Ii][Tt])
    if [ -d "$folder/.git" ] && [ ! -L "$folder/.git" ]; then strip "$folder/.git"
    else is_own_worktree "$folder/.git" || rm -f "$folder/.git"; fi ;;
  *)
    case $folder in */.git) continue ;; esac
    is_repository "$folder" || continue
    # A linked worktree takes its settings from the repository that it lies in.
    case \${folder%/*} in */.git/worktrees) holds "$folder/commondir" ../.. && continue ;; esac
    case \${folder#"$0"} in */.git/*) strip "$folder" ;; *) is_harmless "$folder" || seal "$folder" ;; esac ;;
  esac
done`;

/** The workspace's own repository comes first, however long the search takes. A locked folder could hide another. */
const ALL = String.raw`chmod u+rwx .; sh -c "$1" "$PWD" "$PWD/.git"
find "$PWD" \( -type d ! -perm -700 -exec chmod u+rwx {} \; -o -name '*' \) \( -iname .git -o -iname HEAD \) \
  ! -path "$PWD/.git" -exec sh -c "$1" "$PWD" {} +`;

export const DISARM = ["sh", "-c", ALL, "sh", EACH];
