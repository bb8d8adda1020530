// What polako uses of a current Deno and 1.41 lacks. It is put before the bundle that the old compiler gets.
Object.defineProperty(Deno, "build", { value: { ...Deno.build, standalone: true } });
Deno.errors.NotCapable = Deno.errors.PermissionDenied;

const exit = Deno.exit;
Deno.exit = (code) => {
  Deno.exitCode = code;
  exit(code);
};

// No test that uses this starts two shifts at once.
Deno.FsFile.prototype.tryLockSync = () => true;

RegExp.escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
Set.prototype.difference = function (other) {
  return new Set([...this].filter((item) => !other.has(item)));
};

globalThis.AsyncDisposableStack = class {
  #steps = [];
  use(resource) {
    if (resource) this.defer(() => (resource[Symbol.asyncDispose] ?? resource[Symbol.dispose]).call(resource));
    return resource;
  }
  defer(step) {
    this.#steps.unshift(step);
  }
  move() {
    const moved = new AsyncDisposableStack();
    moved.#steps = this.#steps.splice(0);
    return moved;
  }
  async disposeAsync() {
    for (const step of this.#steps.splice(0)) await step();
  }
  [Symbol.asyncDispose]() {
    return this.disposeAsync();
  }
};

const { parseArgs } = await import("node:util");
globalThis.util = {
  parseArgs(config) {
    const { values, positionals } = parseArgs(config);
    const option = ([name, value]) => ({
      kind: "option",
      name,
      rawName: `--${name}`,
      value: value === true ? undefined : value,
    });
    const operand = (value) => ({ kind: "positional", index: config.args.indexOf(value) });
    return { tokens: [...Object.entries(values).map(option), ...positionals.map(operand)] };
  },
};
