import { SETUP_TOKEN } from "./server";

export const PASSWORD = "correct horse battery";

export async function readReply(response) {
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json") && text !== "";
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : null };
}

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
    const response = await fetch(this.url + path, {
      method,
      headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      redirect: "manual",
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return readReply(response);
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
