import { expect, test } from "vitest";
import { OutboundUrl } from "./addresses";
import { refusingLinkLocal } from "./outbound";

test.each([
  "http://169.254.1.1/",
  "http://[fe80::1]/",
  "http://[::ffff:169.254.1.1]/",
  "http://2851995905/",
  "ftp://example.test/",
  "https://user:pass@example.test/",
])("%s is refused", (url) => expect(OutboundUrl.safeParse(url).success).toBe(false));

test.each(["http://127.0.0.1:11434", "http://10.0.0.5/v1", " HTTPS://example.test/ "])("%s is taken", (url) =>
  expect(OutboundUrl.safeParse(url).success).toBe(true),
);

test.each([
  ["169.254.1.1", "LINK_LOCAL"],
  ["192.0.2.1", undefined],
])("a name that resolves to %s gives the error %s", async (address, code) => {
  const lookUp = refusingLinkLocal((_name, _options, done) => done(null, [{ address, family: 4 }]));
  expect((await new Promise((done) => lookUp("model.test", {}, done)))?.code).toBe(code);
});
