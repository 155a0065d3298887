// Preloaded into Node programs that are not ours (`node --import`).
import { register } from "node:module";
import net from "node:net";

// They would listen on every interface. With PORT set, the port that was taken is printed.
// `listen` with a host is asynchronous, and the conformance suite reads its port at once.
const bind = net.Server.prototype._listen2;
net.Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  if (process.env.PORT) this.once("listening", () => console.log(`port ${this.address().port}`));
  return bind.call(this, "127.0.0.1", port, 4, ...rest);
};

// The conformance suite imports `globSync`, which Node 20 lacks, for a command that the tests do not use.
const source = (text) => `data:text/javascript,${encodeURIComponent(text)}`;
const fs = source('export * from "node:fs"; export { default } from "node:fs"; export const globSync = () => [];');
if (process.argv[1].includes("conformance")) {
  register(source(`export const resolve = (name, context, next) =>
    name === "fs" && context.parentURL?.includes("/conformance/dist/")
      ? { url: ${JSON.stringify(fs)}, shortCircuit: true }
      : next(name, context);`));
}
