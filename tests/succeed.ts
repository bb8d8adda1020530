/** With `env`, that is the command's whole environment. */
export interface Command {
  argv: readonly string[];
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs a command to its end. A failure throws, so that it is never measured as a quick success. */
export async function succeed({ argv, cwd, env }: Command): Promise<{ stdout: string; stderr: string }> {
  const output = await new Deno.Command(argv[0]!, { args: argv.slice(1), cwd, env, clearEnv: !!env, stdin: "null" })
    .output();
  const [stdout, stderr] = [new TextDecoder().decode(output.stdout), new TextDecoder().decode(output.stderr)];
  if (!output.success) throw new Error(`${argv.join(" ")} exited with ${output.code}:\n${stderr}`);
  return { stdout, stderr };
}
