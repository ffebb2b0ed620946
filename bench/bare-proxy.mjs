// The least that a gateway in Node can do: it parses the request, writes it anew, and pipes the reply.
// Usage: node bare-proxy.mjs PORT PROVIDER_URL
import { createServer } from "node:http";
import { Pool } from "undici";

const provider = new Pool(process.argv[3]);

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () =>
    provider.stream(
      {
        path: request.url,
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(JSON.parse(Buffer.concat(chunks).toString() || "{}")),
      },
      ({ statusCode, headers: { connection, "keep-alive": keepAlive, ...headers } }) =>
        response.writeHead(statusCode, headers),
    ),
  );
}).listen(Number(process.argv[2]), "127.0.0.1");
