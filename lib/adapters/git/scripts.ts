/**
 * The git work in a workspace, as shell scripts, so that each step is one confined process. Values arrive as arguments
 * or variables and are never spliced into the text. Whatever these print is checked before it is believed.
 */

/**
 * Puts back the supervisor's own idea of the repository: an agent may have changed any of it, or died holding a lock.
 * The paths to ignore come on standard input, as there can be more than a variable holds.
 */
export const RESTORE = `set -e
[ -d .git ] && [ ! -L .git ] || rm -f .git
rm -rf .git/config .git/info .git/refs/replace .git/commondir .git/*.lock .git/refs/heads/*.lock
mkdir -p .git/objects/info .git/refs/heads .git/info
printf %s "$POLAKO_GIT_CONFIG" > .git/config
cat > .git/info/exclude
printf '%s\\n' "$POLAKO_GIT_DIR/objects" > .git/objects/info/alternates
if [ -n "$POLAKO_GIT_SHALLOW" ]; then printf %s "$POLAKO_GIT_SHALLOW" > .git/shallow; else rm -f .git/shallow; fi
[ -s .git/HEAD ] || echo "ref: refs/heads/$POLAKO_BRANCH" > .git/HEAD
[ ! -d .git/rebase-merge ] && [ ! -d .git/rebase-apply ] || git rebase --abort >&2 || rm -rf .git/rebase-*
`;

/** COMMIT BASE_NAME BASE: makes the branch and the files exactly COMMIT, but for ignored files. */
export const MOVE = `${RESTORE}
git update-ref "refs/remotes/origin/$2" "$3"
git update-ref "refs/heads/$2" "$3"
[ ! -e .git/index ] || used=yes
git -c checkout.workers=0 checkout -q -f -B "$POLAKO_BRANCH" "$1"
[ -z "$used" ] || git clean -q -f -d
`;

/** COMMIT keep|clean: drops what setup or the gate did, then prints the config and the untracked files that were kept. */
export const DISCARD = `set -e
git reset -q --hard "$1"
[ "$2" = keep ] || git clean -q -f -d
cat .git/config
printf '\\0'
git ls-files -z --others --exclude-standard --directory --no-empty-directory
`;

/**
 * START MESSAGE: commits what was left uncommitted, then writes the new objects to standard output and
 * "HEAD RESCUED" to standard error. The index is rebuilt, so that no flag in it can hide a changed file.
 */
export const COLLECT = `${RESTORE}
branch=refs/heads/$POLAKO_BRANCH
git rev-parse -q --verify "$branch^{commit}" >/dev/null || git update-ref "$branch" "$1"
if git merge-base --is-ancestor "$branch" HEAD 2>/dev/null; then
  git update-ref "$branch" HEAD
elif git rev-parse -q --verify HEAD >/dev/null; then
  git stash -q -u >&2 || true
  git checkout -q -f "$POLAKO_BRANCH" --
fi
git symbolic-ref HEAD "$branch"
[ ! -e .git/MERGE_HEAD ] || git merge --abort >&2 || rm -f .git/MERGE_HEAD
rm -f .git/index
git read-tree HEAD
git add -A >&2
rescued=no
if ! git diff --cached --quiet HEAD --; then git commit -q -m "$2" >&2; rescued=yes; fi
printf 'HEAD\\n^%s\\n' "$1" | git pack-objects -q --revs --local --stdout
printf '\\n%s %s\\n' "$(git rev-parse HEAD)" $rescued >&2
`;

/** TIME: prints something if an ignored file has changed since. No process can set a file's change time back. */
export const IGNORED_CHANGES = `set -e
since=$(mktemp)
touch -d "$1" "$since"
git ls-files -z --others --ignored --exclude-standard --directory |
  xargs -0 sh -c 'for path; do find "./$path" -cnewer "$0"; done' "$since" 2>&1 | head -n 1
rm "$since"
`;

/** VERB ARG…: a rebase or merge that either succeeds or changes nothing and prints the files in conflict. */
export const COMBINE = `git "$@" >&2 && exit
git diff --name-only --diff-filter=U
git "$1" --abort
exit 1
`;

/** FOLDER: takes in the seeded files and the hooks that were staged there. */
export const TAKE_IN = `set -e
cp -R "$1/." .
rm -rf "$1"
`;

/** PATH COMMIT …: checks out submodules from objects that the checkout already has. */
export const SUBMODULES = `set -e
while [ $# -gt 0 ]; do
  git init -q --template= "./$1"
  printf '%s\\n' "$POLAKO_GIT_DIR/objects" > "./$1/.git/objects/info/alternates"
  git -C "./$1" checkout -q -f --detach "$2"
  shift 2
done
`;

/** Prints the submodules that hold uncommitted changes. */
export const SUBMODULE_CHANGES =
  `git status --porcelain=2 --ignore-submodules=untracked | sed -n 's/^1 .. S.M.\\( [^ ]*\\)\\{5\\} //p'`;

/** Prints the Git LFS objects that the checkout lacks. */
export const NEW_LARGE_FILES = `cd .git/lfs/objects 2>/dev/null || exit 0
for f in */*/*; do [ -e "$POLAKO_GIT_DIR/lfs/objects/$f" ] || echo "$f"; done
`;

/** Prints the head, then anything that exists only here: changed files, stashes and side branches. */
export const INSPECT = `set -e
git rev-parse HEAD
git --no-optional-locks status --porcelain
git stash list
git log --oneline -1 --branches --not HEAD --remotes
`;
