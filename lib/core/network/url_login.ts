/** The `user:password@` of a URL, as people write it: often with nothing escaped. */
import { sequenceOf } from "../../base/text/pattern.ts";

const LOGIN = sequenceOf({
  scheme: /(?<=:\/\/)/,
  // What follows the colon is no port, so the slash or space after it is part of a password.
  pastSlash: /(?:[^\s/]*:(?!\d+\b|\$)[^\s/@:\]]+[ /][^\n@]{0,200}(?=@))?/,
  toLastAt: /[^\s/]*@/,
}, "g");

export function withoutUrlLogins(text: string): string {
  return text.replace(LOGIN, "");
}

export function urlLoginsIn(text: string): { user: string; password: string }[] {
  return (text.match(LOGIN) ?? []).map((login) => {
    const [user = "", password = ""] = login.slice(0, -1).split(/:(.*)/s);
    return { user, password };
  });
}
