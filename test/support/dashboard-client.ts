import { encode, send } from "./http";
import { SETUP_TOKEN } from "./server";

export { readReply } from "./http";

export const PASSWORD = "correct horse battery";

/** Someone using `/api`, with a cookie jar. A header set to null is left out. */
export class DashboardClient {
  cookies = new Map();

  constructor(url) {
    this.url = url;
  }

  get cookie() {
    return [...this.cookies].map(([name, value]) => `${name}=${value}`).join("; ");
  }

  /** A string or a buffer is sent as it is. */
  async request(method, path, body, headers = {}) {
    const all = { origin: this.url, "content-type": "application/json", cookie: this.cookie, ...headers };
    const reply = await send(this.url + path, {
      method,
      headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
      body: encode(body),
    });
    for (const line of reply.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return reply;
  }

  /** The body of a call that has to succeed. */
  async ok(method, path, body) {
    const reply = await this.request(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body ?? reply.text;
  }
}

export async function signUp(url, email = "owner@example.test", token = SETUP_TOKEN) {
  const client = new DashboardClient(url);
  return Object.assign(
    client,
    await client.ok("POST", "/api/auth/sign-up", { email, password: PASSWORD, token }),
  );
}
