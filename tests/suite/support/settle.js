// Run by WebDriver before it clicks or types. Gives null once the element has settled, or else what it still waits for.
const [element, isClick, done] = arguments;
// An option has no place of its own, and a file input is typed into where it cannot be seen.
const shown = element.closest("select") ?? element;
const isHidden = element.type === "file";
const place = () => JSON.stringify(shown.getBoundingClientRect());

function isCovered() {
  const { left, right, top, bottom } = shown.getClientRects()[0];
  const [x, y] = [(Math.max(left, 0) + Math.min(right, innerWidth)) / 2, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2];
  return !shown.contains(document.elementFromPoint(x, y));
}

function obstacle() {
  if (pending().length > 0) return `the page waits for ${pending()}`;
  if (!element.isConnected) return "it has gone";
  if (element.matches(":disabled") || shown.matches(":disabled")) return "it is disabled";
  if (isHidden) return null;
  if (shown.getClientRects().length === 0) return "it is not shown";
  // The driver does not scroll to what lies inside the window but outside its own pane.
  if (isCovered()) shown.scrollIntoView({ block: "center" });
  return isCovered() ? "it is covered" : null;
}

// The page can still change before the click arrives. Such a click is caught before anything acts on it, and is reported as missed.
function watchClick() {
  let [isDelivered, isMissed] = [false, false];
  const changes = new MutationObserver(() => (isMissed ||= element.disabled || !element.isConnected));
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  const listen = (click) => {
    if (isDelivered ||= click.composedPath().includes(element)) return;
    isMissed = true;
    click.preventDefault();
    click.stopImmediatePropagation();
  };
  addEventListener("click", listen, true);
  window.endClick = () => {
    changes.disconnect();
    removeEventListener("click", listen, true);
    delete window.endClick;
    return isDelivered ? "delivered" : isMissed ? "missed" : null;
  };
}

const [first, before] = [obstacle(), place()];
setTimeout(() => {
  const why = first ?? obstacle() ?? (place() === before ? null : "it is moving");
  if (!why && isClick && shown === element) watchClick();
  done(why);
}, 50);
