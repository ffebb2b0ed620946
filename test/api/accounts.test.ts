import { expect, test } from "vitest";
import { DashboardClient, PASSWORD } from "../support/dashboard-client";
import { Organization } from "../support/organization";
import { useProduct } from "../support/product";
import { runCli, SETUP_TOKEN } from "../support/server";
import { inParallel } from "../support/wait";

const product = useProduct();
const visitor = () => new DashboardClient(product.server.url);
const signIn = (client, email, password = PASSWORD) =>
  client.request("POST", "/api/auth/sign-in", { email, password });
const whoIs = async (client) => (await client.ok("GET", "/api/auth/session")).user?.email;

test("after the first account, only an invitation lets anyone in, once, and only its addressee", async () => {
  const { token } = await product.org.post("/invitations", { email: " New@Example.test", role: "member" });
  const tryWith = async (email, given) =>
    (await visitor().request("POST", "/api/auth/sign-up", { email, password: PASSWORD, token: given }))
      .status;
  expect([
    await tryWith("a@example.test", SETUP_TOKEN),
    await tryWith("a@example.test", ""),
    await tryWith("a@example.test", token),
  ]).toEqual([403, 403, 403]);
  expect([await tryWith("NEW@example.test ", token), await tryWith("new@example.test", token)]).toEqual([
    201, 403,
  ]);
});

test("someone who has an account joins a second organization", async () => {
  const { client } = await product.org.join("member");
  const other = await Organization.create(product.owner);
  const { token } = await other.post("/invitations", { email: client.user.email, role: "org_admin" });
  await client.ok("POST", "/api/invitations/accept", { token });
  expect(await client.ok("GET", "/api/organizations")).toMatchObject([
    { role: "member" },
    { id: other.id, role: "org_admin" },
  ]);
});

test("the cookie is HttpOnly, and is worth nothing after sign-out", async () => {
  const [client, copy] = [visitor(), visitor()];
  expect((await signIn(client, " Owner@Example.test")).headers.get("set-cookie")).toMatch(/HttpOnly/i);
  copy.cookies = new Map(client.cookies);
  expect(await whoIs(copy)).toBe("owner@example.test");
  await client.ok("POST", "/api/auth/sign-out");
  expect(await whoIs(copy)).toBeUndefined();
});

test("a change of password ends the other sessions", async () => {
  const { client } = await product.org.join("member");
  const { email } = client.user;
  const other = visitor();
  await signIn(other, email);
  await client.ok("POST", "/api/auth/password", {
    current_password: PASSWORD,
    new_password: "a new password",
  });
  expect([await whoIs(client), await whoIs(other)]).toEqual([email, undefined]);
  expect([
    (await signIn(other, email)).status,
    (await signIn(other, email, "a new password")).status,
  ]).toEqual([401, 200]);
});

test("failed sign-ins are throttled, and reset-password lets the locked-out back in", async () => {
  const { client } = await product.org.join("org_admin");
  const { email } = client.user;
  const tries = await inParallel(
    12,
    12,
    async () => (await signIn(visitor(), email, "a wrong guess")).status,
  );
  expect(tries.sort()).toEqual([...Array(10).fill(401), 429, 429]);

  const { stdout } = await runCli(["reset-password", email.toUpperCase()], product.server.settings);
  expect(await whoIs(client)).toBeUndefined();
  expect((await signIn(visitor(), email)).status).toBe(401);
  expect((await signIn(visitor(), email, /is now (\S+)/.exec(stdout)[1])).status).toBe(200);
});

test("an admin manages members, but not the Owner, the balance or new organizations", async () => {
  const { org, owner } = product;
  const [admin, member] = [await org.join("org_admin"), await org.join("member")];
  const refused = [
    admin.request("DELETE", `/members/${owner.user.id}`),
    admin.request("PATCH", `/members/${owner.user.id}`, { role: "member" }),
    org.request("PATCH", `/members/${owner.user.id}`, { role: "member" }),
    admin.request("PATCH", "/organization", { credit_balance: 5 }),
    admin.client.request("POST", "/api/organizations", { name: "Mine" }),
  ];
  expect(await Promise.all(refused)).toMatchObject(Array(5).fill({ status: 403 }));
  expect((await admin.request("PATCH", `/members/${admin.client.user.id}`, { role: "owner" })).status).toBe(
    400,
  );
  await admin.delete(`/members/${member.client.user.id}`);
  expect((await member.request("GET", "/keys")).status).toBe(403);
});

test("provider keys, virtual keys and the webhook's address never come back", async () => {
  const { org, provider } = product;
  const { large } = await org.addModels(provider.url, "openai", { large: {} });
  const app = await org.addKey();
  await org.patch("/organization", { webhook_url: `${provider.url}/hidden-path` });
  const seen = JSON.stringify(
    await Promise.all(["/providers", "/models", "/keys", "/organization"].map((path) => org.get(path))),
  );
  for (const secret of ["provider-secret-key", app.key, "hidden-path"]) expect(seen).not.toContain(secret);
  expect(
    (await org.request("PATCH", `/providers/${large.provider_id}`, { base_url: `${provider.url}/other` }))
      .body.error,
  ).toMatch(/api_key again/);
});

test.each(["", "/", "/v1", "/V1/", "/v1/chat/completions"])(
  "a base URL that ends in %j reaches the provider, whose models come priced",
  async (ending) => {
    const { id } = await product.org.post("/providers", {
      name: "P",
      kind: " OpenAI",
      base_url: ` ${product.provider.url}${ending} `,
    });
    expect((await product.org.post(`/providers/${id}/models`)).models).toMatchObject([
      { id: "gpt-4o", price: { input: 2.5, output: 10 } },
      { id: "gpt-4o-mini" },
      { id: "local-model", price: null },
    ]);
  },
);

test("pages send the signed-out to sign in, under a content security policy", async () => {
  const { status, headers } = await visitor().request("GET", "/keys");
  expect([status, headers.get("location")]).toEqual([307, expect.stringMatching(/\/sign-in\?next=%2Fkeys$/)]);
  const page = await visitor().request("GET", "/sign-in");
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "content-security-policy": expect.stringContaining("script-src 'nonce-"),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
  });
});
