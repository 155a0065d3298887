#!/usr/bin/env node
// Starts the `handrail` of this platform's package. Agents never come through here: setup gives them a copy of it.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const require = createRequire(import.meta.url);
const isWindows = process.platform === "win32";
/** @type {NodeJS.Signals[]} */
const SIGNALS = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  /** @type {{ name: string, version: string, optionalDependencies: Record<string, string> }} */
  const { name, version, optionalDependencies } = require("./package.json");
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  if (!(wanted in optionalDependencies)) {
    const others = Object.keys(optionalDependencies).map((other) => other.slice(name.length + 1));
    fail(`${name} ${version} has no program for ${platform}, only for ${others.join(", ")}. Build Handrail from its source with \`cargo install\`.`);
  }
  try {
    const found = require(`${wanted}/package.json`).version;
    if (found !== version) fail(`${name} is version ${version}, but ${wanted} is ${found}. Install ${name} again.`);
    return require.resolve(`${wanted}/bin/handrail${isWindows ? ".exe" : ""}`);
  } catch {
    // npx reuses an install, even one that lacks an optional package.
    const cached = require.resolve("./package.json").match(/^.*[\\/]_npx[\\/][^\\/]+/)?.[0];
    const advice = cached ? `Delete ${cached}, and run npx again` : `Install ${name} again`;
    fail(`${wanted}, which has Handrail's programs, is not installed. \`--omit=optional\` leaves it out. ${advice} with \`--include=optional\`.`);
  }
}

const program = findProgram();
/** @param {NodeJS.Signals} signal */
function passOn(signal) {
  // A Windows console has told the program too, and `kill` would end it at once.
  if (!isWindows) child.kill(signal);
}
for (const signal of SIGNALS) process.on(signal, passOn);

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code ?? 1);
  // As a shell reports it. Node would ignore some of the other signals, or open its debugger.
  process.exitCode = 128 + constants.signals[signal];
  if (SIGNALS.includes(signal)) {
    process.off(signal, passOn);
    process.kill(process.pid, signal);
  }
});
