import type { ScanCounts, ScanFinding, ScanSeverity, SkipReason } from "../../lib/types";

export const TONES: Record<ScanSeverity, string> = { critical: "bad", high: "bad", medium: "waits", low: "" };

export const REASONS: Record<SkipReason, string> = {
  unreadable: "Unreadable",
  stopped: "Not reached",
  too_large: "Too large, so only the start was scanned",
  ignored: "Left out by an ignore file",
  program: "Compiled code",
  binary: "Not text",
  link: "Links, which are not followed",
  special: "Pipes, sockets and devices",
  git: "Git’s own data",
};

export function tally(counts: ScanCounts): string {
  const found = (["critical", "high", "medium", "low"] as const).filter((severity) => counts[severity] > 0);
  return found.map((severity) => `${counts[severity].toLocaleString()} ${severity}`).join(", ") || "No findings";
}

export const place = ({ path, line, column }: ScanFinding): string => (line ? `${path}:${line}:${column}` : path);
