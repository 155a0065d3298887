// Serves the tar files of the working folder as an npm registry does. The highest version of each is its latest.
import { execFileSync } from "node:child_process";
import { createReadStream, readdirSync } from "node:fs";
import { createServer } from "node:http";

const server = createServer((request, response) => {
  const wanted = request.url.slice(1);
  const files = readdirSync(".").filter((file) => /\.(tar|tgz)$/.test(file)).sort();
  if (files.includes(wanted)) return createReadStream(wanted).pipe(response);
  const versions = {};
  for (const file of files) {
    const manifest = JSON.parse(execFileSync("tar", ["-xOf", file, "package/package.json"]));
    const dist = { tarball: `http://${request.headers.host}/${file}` };
    if (manifest.name === wanted) versions[manifest.version] = { ...manifest, dist };
  }
  const latest = Object.keys(versions).at(-1);
  response.writeHead(latest ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify({ name: wanted, "dist-tags": { latest }, versions }));
});
server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
