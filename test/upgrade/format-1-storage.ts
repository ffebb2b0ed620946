// How release 0.1.0 stored things. None of this imports the product, so it stays true as the product changes.
import { execFileSync } from "node:child_process";
import { createCipheriv, hkdfSync, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

/** The addresses in the committed files. No name under `.invalid` can exist. */
export const NOWHERE = { provider: "http://provider.invalid", webhook: "http://webhook.invalid" };

function seal(secret, text) {
  const key = Buffer.from(hkdfSync("sha256", secret, "splitlane", "seal", 32));
  const iv = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", key, iv);
  const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return Buffer.concat([iv, cipher.getAuthTag(), body]).toString("base64url");
}

/** What the two columns that hold an address get, to point at these origins. */
export const addressColumns = (secret, { provider, webhook }) => ({
  base_url: `${provider}/v1`,
  webhook_url_sealed: seal(secret, `${webhook}/notices`),
});

/** Points every provider and webhook at these origins. The sealed provider keys stay as they are. */
export function repointSql(secret, origins) {
  const { base_url, webhook_url_sealed } = addressColumns(secret, origins);
  return `
    UPDATE splitlane.providers SET base_url = '${base_url}' WHERE base_url IS NOT NULL;
    UPDATE splitlane.organizations SET webhook_url_sealed = '${webhook_url_sealed}' WHERE webhook_url_sealed IS NOT NULL;`;
}

/** Brotli's 16 MB window finds the files that PostgreSQL's three databases share, which gzip cannot. */
export function pack(folder, file) {
  const tar = execFileSync("tar", ["-cf", "-", "--exclude=./spool", "-C", folder, "."], {
    maxBuffer: Infinity,
  });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(file, brotliCompressSync(tar, { params }));
}

export function unpack(file, folder) {
  execFileSync("tar", ["-xf", "-", "-C", folder], { input: brotliDecompressSync(readFileSync(file)) });
}
