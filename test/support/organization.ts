import { randomUUID } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { signUp } from "./dashboard-client";
import { encode, send } from "./http";
import { until } from "./wait";

/** Dollars per million tokens. */
const PRICING = { input: 2, cache_read: 0.2, cache_write: 2.5, output: 10 };

export const HELLO = [{ role: "user", content: "Hello" }];

/** Variants `control` and `challenger`, half each unless their fields say otherwise. */
export const twoVariants = (control, challenger) =>
  [
    ["control", control],
    ["challenger", challenger],
  ].map(([name, variant]) => ({
    name,
    weight: 0.5,
    ...(typeof variant === "string" ? { model: variant } : variant),
  }));

/** An application that holds a virtual key. */
export class Application {
  constructor(url, { id, key }) {
    Object.assign(this, { url, id, key });
  }

  get openai() {
    return new OpenAI({ baseURL: `${this.url}/v1`, apiKey: this.key, maxRetries: 0 });
  }

  get anthropic() {
    return new Anthropic({ baseURL: this.url, apiKey: this.key, authToken: null, maxRetries: 0 });
  }

  /** The same key at another gateway. */
  at(url) {
    return new Application(url, this);
  }

  #request(body, { headers = {}, signal } = {}) {
    return {
      method: "POST",
      headers: { authorization: `Bearer ${this.key}`, "content-type": "application/json", ...headers },
      body: encode(body),
      signal,
    };
  }

  /** Gives the Response with its body unread. `path` comes after /v1. A string is sent as it is. */
  fetch(path, body, options) {
    return fetch(`${this.url}/v1${path}`, this.#request(body, options));
  }

  async post(path, body, options) {
    const reply = await send(`${this.url}/v1${path}`, this.#request(body, options));
    const variant = reply.headers.get("x-nr-ab-variant");
    return {
      ...reply,
      id: reply.headers.get("x-nr-request-id"),
      variant: variant && decodeURIComponent(variant),
    };
  }

  chat(model, fields = {}, options = {}) {
    return this.post("/chat/completions", { model, messages: HELLO, ...fields }, options);
  }
}

/** One organization, as one person sees it. Paths come after /api, and get `orgId` added. */
export class Organization {
  constructor(client, id) {
    Object.assign(this, { client, id });
  }

  /** A new organization has a rate limit, catalogue and totals of its own, so tests do not meet. */
  static async create(owner) {
    return new Organization(
      owner,
      (await owner.ok("POST", "/api/organizations", { name: "Test organization" })).id,
    );
  }

  url(path) {
    return `/api${path}${path.includes("?") ? "&" : "?"}orgId=${this.id}`;
  }

  request(method, path, body, headers) {
    return this.client.request(method, this.url(path), body, headers);
  }

  get(path) {
    return this.client.ok("GET", this.url(path));
  }

  post(path, body = {}) {
    return this.client.ok("POST", this.url(path), body);
  }

  patch(path, body) {
    return this.client.ok("PATCH", this.url(path), body);
  }

  delete(path) {
    return this.client.ok("DELETE", this.url(path));
  }

  /** The same organization, as a newly invited person sees it. */
  async join(role) {
    const email = `${role}-${randomUUID()}@example.test`;
    const { token } = await this.post("/invitations", { email, role });
    return new Organization(await signUp(this.client.url, email, token), this.id);
  }

  /** The same for someone who has an account already, which saves hashing a password. */
  async admit(client, role) {
    const { token } = await this.post("/invitations", { email: client.user.email, role });
    await client.ok("POST", "/api/invitations/accept", { token });
    return new Organization(client, this.id);
  }

  /** Adds a provider and its models. `models` maps each name to its fields; the price is PRICING unless given. */
  async addModels(baseUrl, kind, models) {
    const provider = await this.post("/providers", {
      name: `${kind} ${randomUUID()}`,
      kind,
      base_url: baseUrl,
      api_key: "provider-secret-key",
    });
    const added = {};
    for (const [name, fields] of Object.entries(models)) {
      added[name] = await this.post("/models", {
        name,
        provider_id: provider.id,
        pricing: PRICING,
        ...fields,
      });
    }
    return added;
  }

  async addKey(fields = {}) {
    return new Application(this.client.url, await this.post("/keys", { name: "Test key", ...fields }));
  }

  createTest(fields) {
    return this.post("/ab-tests", { name: `Test ${randomUUID()}`, ...fields });
  }

  async startTest(fields) {
    return this.act(await this.createTest(fields), "start");
  }

  act(test, action, body) {
    return this.post(`/ab-tests?testId=${test.id}&action=${action}`, body);
  }

  /** The newest calls, once there are at least `count`. A caller that has left is not waited for. */
  rows(count = 1) {
    return until(`there are ${count} rows`, async () => {
      const { data } = await this.get("/requests?limit=1000");
      return data.length >= count && data;
    });
  }

  /** With no action, the test and its rollup. */
  read(test, action, params = {}) {
    return this.get(
      `/ab-tests?${new URLSearchParams({ testId: test.id, ...(action && { action }), ...params })}`,
    );
  }
}
