/**
 * The git work in a workspace, as shell scripts, so that each step is one confined process. Values arrive as arguments
 * or variables and are never spliced into the text. Whatever these print is checked before it is believed.
 */
import { shellLine } from "../../base/text/shell.ts";
import { SEALS } from "../../engine/ports/sandbox.ts";

const UNSEAL = `if [ -f ${SEALS} ]; then
  xargs -0 sh -c 'for seal; do
    rm "$seal/.gitignore"; mv "$seal/was" "$seal.was"; rmdir "$seal" && mv "$seal.was" "$seal"
  done' sh <${SEALS} 2>/dev/null || true
  rm -f ${SEALS}
fi`;

/**
 * Puts back the supervisor's own idea of the repository: an agent may have changed any of it, or died holding a lock.
 * The paths to ignore, and the quoted ones that have attributes, come on standard input: a variable would not hold them.
 */
export const RESTORE = `set -e
if [ -d .git ] && [ ! -L .git ]; then
  rm -rf .git/config .git/shallow .git/info .git/refs/replace .git/commondir .git/*.lock .git/refs/heads/*.lock
else
  rm -f .git
fi
${UNSEAL}
mkdir -p .git/objects/info .git/refs/heads .git/info
printf %s "$POLAKO_GIT_CONFIG" > .git/config
awk '{ print > (/^"/ ? ".git/info/attributes" : ".git/info/exclude") }'
printf '%s\\n' "$POLAKO_SHARED/objects" "$POLAKO_LENT/objects" > .git/objects/info/alternates
[ -z "$POLAKO_GIT_SHALLOW" ] || printf %s "$POLAKO_GIT_SHALLOW" > .git/shallow
[ -s .git/HEAD ] || echo "ref: refs/heads/$POLAKO_BRANCH" > .git/HEAD
`;

/**
 * For a workspace that should be clean. It prints the paths that are untracked all the same, such as those that only the
 * previous commit ignored; then `//`; then the files that would look modified in any clone.
 */
export const SURVEY = `git ls-files -z --others --exclude-standard --directory --no-empty-directory
printf '//\\0'
[ -n "$(git ls-files ':(glob)**/.gitattributes')" ] || exit 0
rm .git/index
git read-tree HEAD
git diff -z --name-only --diff-filter=M --ignore-submodules
`;

/** Writes again the files that git now takes byte for byte. */
export const REFRESH = `${RESTORE}
git reset -q --hard
`;

/** Prints the ignore rules that were added by hand, and then the untracked paths. Only a nested repository ends in a slash. */
export const REOPEN = `[ ! -f .git/info/exclude ] || { cat .git/info/exclude; echo; } | head -c 100000
printf '\\0'
${RESTORE}
git ls-files -z --others --exclude-standard
`;

/**
 * COMMIT BASE_NAME BASE [survey]: makes the branch and the tracked files exactly COMMIT. The local copy of the base follows,
 * unless someone has committed to it.
 */
export const MOVE = `${RESTORE}
git update-ref "refs/heads/$2" "$3" "$(git rev-parse -q --verify "refs/remotes/origin/$2")" 2>/dev/null || true
git update-ref "refs/remotes/origin/$2" "$3"
git -c checkout.workers=0 checkout -q -f -B "$POLAKO_BRANCH" "$1"
[ -n "$4" ] || exit 0
${SURVEY}`;

/** COMMIT keep|clean: drops what a command did, then prints the config and the untracked files that were kept. */
export const DISCARD = `set -e
git reset -q --hard "$1"
[ "$2" = keep ] || git clean -q -f -d
cat .git/config
printf '\\0'
git ls-files -z --others --exclude-standard --directory --no-empty-directory
`;

/**
 * START MESSAGE commit|shelve: leaves the workspace clean and on its branch, and drops nothing. What was uncommitted becomes
 * a commit, on the branch or shelved beside it; what is half merged, or lies on another head, is always shelved. The new
 * objects go to standard output, and "HEAD RESCUED SHELVED" to standard error.
 *
 * The index is rebuilt, so that no flag in it can hide a changed file. git refuses to add a nested repository that has no
 * commit, so that is entered by hand, to be found like any other.
 */
export const COLLECT = `${RESTORE}
branch=refs/heads/$POLAKO_BRANCH mode=$3 rescued=no shelved=
git rev-parse -q --verify "$branch^{commit}" >/dev/null || git update-ref "$branch" "$1"
head=$(git rev-parse -q --verify HEAD) || { git symbolic-ref HEAD "$branch"; head=$(git rev-parse HEAD); }
if [ -d .git/rebase-merge ] || [ -d .git/rebase-apply ] || [ -e .git/MERGE_HEAD ] ||
  ! git merge-base --is-ancestor "$branch" HEAD; then
  mode=shelve
  git symbolic-ref -q HEAD >/dev/null || shelved=$head
else
  git update-ref "$branch" HEAD
fi
rm -f .git/index
git read-tree HEAD
if ! git add -A --ignore-errors >&2; then
  git ls-files -z --others --exclude-standard | xargs -0 sh -ec 'for path; do
    [ -d "$path" ]
    git update-index --add --cacheinfo 160000 "$0" "\${path%/}"
  done' "$head"
fi
git diff --cached --quiet --ignore-submodules=dirty HEAD -- || shelved=$(git commit-tree -p HEAD -m "$2" "$(git write-tree)")
git symbolic-ref HEAD "$branch"
if [ "$mode" = shelve ]; then
  # Unlike deleting its folder, quitting a rebase keeps what it had stashed.
  git rebase --quit >/dev/null 2>&1 || rm -rf .git/rebase-merge .git/rebase-apply
  git reset -q --hard
elif [ -n "$shelved" ]; then
  git reset -q --soft "$shelved"
  rescued=yes shelved=
fi
printf '%s\\n' HEAD $shelved "^$1" | git pack-objects -q --revs --local --stdout
printf '\\n%s %s %s\\n' "$(git rev-parse HEAD)" $rescued "$shelved" >&2
`;

/** Prints the hashes in its refs and their logs, which name all that it was ever put on. It needs no object to be readable. */
export const HISTORY =
  `grep -rhosE '[0-9a-f]{40,64}' .git/HEAD .git/packed-refs .git/refs .git/logs | sort -u | head -n 2000`;

/** VERB ARG…: a rebase or merge that either succeeds and surveys, or changes nothing and prints the files in conflict. */
export const COMBINE = `if ! git "$@" >&2; then
  git diff --name-only --diff-filter=U
  git "$1" --abort
  exit 1
fi
${SURVEY}`;

/** FILE…: prints a checksum for each. A virtual environment names the workspace in some, and that name does not count. */
const CHECKSUMS = `grep -LF --null -e "$PWD" "$@" | xargs -0 cksum
grep -lF --null -e "$PWD" "$@" | xargs -0 sh -c 'for file; do
  echo "$file $(LC_ALL=C sed "s|/\${PWD##*/}||g" "$file" | cksum)"
done' sh`;

/** What Python, uv and pnpm derive from the installed files, with times and paths in it. */
const DERIVED = [
  "*/site-packages/*__pycache__",
  "*.dist-info/RECORD",
  "*.dist-info/uv_cache.json",
  "*.egg-info/SOURCES.txt",
  "*/node_modules/.modules.yaml",
  "*/node_modules/.pnpm-workspace-state*.json",
].map((pattern) => `-path "${pattern}"`).join(" -o ");

/** What git itself keeps in `.git`, and rewrites as it pleases. */
const GITS_OWN = "*HEAD|config|index|info|lfs|logs|objects|packed-refs|refs|reftable|shallow";

/** Prints one hash of the paths, links, programs and contents of all that git did not write. It fails if a tracked file has changed. */
export const FINGERPRINT = `set -e
git diff --quiet HEAD --
list=$(mktemp)
{ git ls-files -z --others --directory
  for path in .git/*; do case \${path#.git/} in ${GITS_OWN}) ;; *) printf '%s\\0' "$path" ;; esac; done
} | xargs -0 sh -ec 'for path; do
  set -- "./$path" "(" ${DERIVED} ")" -prune -o
  find "$@" -print -type f -perm -100 -exec printf "program %s\\n" {} +
  find "$@" -type l -exec ls -ld {} + | sed "s|^[^/]*/||"
  find "$@" -type f -exec sh -ec "$0" sh {} +
done' ${shellLine([CHECKSUMS])} > "$list"
sort -u "$list" | git hash-object --stdin
rm "$list"
`;

/** FOLDER: takes in the seeded files and the hooks that were staged there. */
export const TAKE_IN = `set -e
cp -R "$1/." .
rm -rf "$1"
`;

/** PATH COMMIT …: checks out submodules from objects that have been shared. */
export const SUBMODULES = `set -e
while [ $# -gt 0 ]; do
  git init -q --template= "./$1"
  printf '%s\\n' "$POLAKO_SHARED/objects" "$POLAKO_LENT/objects" > "./$1/.git/objects/info/alternates"
  git -C "./$1" -c user.name=polako -c user.email=polako stash -q 2>/dev/null || true
  git -C "./$1" checkout -q -f --detach "$2"
  shift 2
done
`;

/** Prints the submodules that hold uncommitted changes. */
export const SUBMODULE_CHANGES =
  `git status --porcelain=2 --ignore-submodules=untracked | sed -n 's/^1 .. S.M.\\( [^ ]*\\)\\{5\\} //p'`;

/** Prints the Git LFS objects that were not borrowed. */
export const NEW_LARGE_FILES = `cd .git/lfs/objects 2>/dev/null || exit 0
for f in */*/*; do [ -e "$POLAKO_SHARED/lfs/objects/$f" ] || [ -e "$POLAKO_LENT/lfs/objects/$f" ] || echo "$f"; done
`;

/** Prints the head, then all that may exist only here: files that are changed or hidden from git, stashes and side branches. */
export const INSPECT = `set -e
export GIT_ALTERNATE_OBJECT_DIRECTORIES="$POLAKO_SHARED/objects:$POLAKO_LENT/objects"
git rev-parse HEAD
git --no-optional-locks status --porcelain --untracked-files=normal --ignore-submodules=none
git ls-files -v | sed -n '/^[hsS]/p'
git log --oneline -1 --all --not HEAD --remotes
[ -e .gitmodules ] || exit 0
git config -f .gitmodules --get-regexp '[.]path$' | while read -r _ path; do
  [ ! -e "./$path/.git" ] || git -C "./$path" for-each-ref
done
`;
