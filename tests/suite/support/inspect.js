// Run by WebDriver once axe-core is on the page. Switches to a theme, and gives a line for each fault.
const [theme, done] = arguments;
document.documentElement.dataset.theme = theme;

/** Backticks, or a blank such as {record.order}, in what is meant to be prose. */
function rawMarks() {
  const [texts, found] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (/`[^`]+`|\{(record|row)\./.test(data) && !parentElement.closest("code, pre, textarea, option, .mono")) found.push(`raw marks: ${data}`);
  }
  return found;
}

async function inspect() {
  // A button that is fading in has neither of its colours yet.
  const fading = document.getAnimations().filter((it) => it instanceof CSSTransition);
  await Promise.allSettled(fading.map((it) => it.finished));
  // Only colours differ between the themes, so the other rules run once.
  const rules = theme === "dark" ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
  const { violations } = await axe.run({ ...rules, resultTypes: ["violations"], preload: false });
  const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
  const wide = [...document.querySelectorAll("html, main, dialog .body")].filter((it) => it.scrollWidth > it.clientWidth);
  return [...faults, ...rawMarks(), ...wide.map((it) => `too wide: ${it.outerHTML.slice(0, 160)}`)].map((line) => line.replace(/\s+/g, " "));
}

// The page goes on living while it is read, so a fault counts only if a second look finds one too.
inspect().then((faults) => (faults.length > 0 ? inspect() : faults)).then(done, (error) => done([`axe-core failed: ${error}`]));
