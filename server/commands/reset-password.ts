import { randomToken } from "@/lib/secrets/tokens";
import { Email } from "@/lib/values/fields";
import { setPassword } from "../embedded/accounts";
import { readSettings } from "../settings";
import { StartupError } from "../startup-error";
import type { Arguments } from "./command";

export async function run({ positionals: [typed = ""] }: Arguments): Promise<void> {
  const { supabase, dataDir } = readSettings(process.env);
  if (supabase) throw new StartupError("SUPABASE_URL is set, so reset the password in that Supabase project");
  const email = Email.safeParse(typed).data;
  if (!email) throw new StartupError(`"${typed}" is not an e-mail address`);
  // Made here and not asked for, so that no password of the person's own lands in a shell's history.
  const password = randomToken().slice(0, 20);
  await setPassword(dataDir, email, password);
  console.log(`The password of ${email} is now ${password}\nSign in, and change it under Settings.`);
}
