const pending: string[] = [];

/** Lists a request on the root element until its reply has come, so that whoever drives the page can wait for it. */
export async function whilePending<Reply>(name: string, reply: Promise<Reply>): Promise<Reply> {
  const { dataset } = document.documentElement;
  pending.push(name);
  dataset.pending = pending.join(" ");
  try {
    return await reply;
  } finally {
    pending.splice(pending.indexOf(name), 1);
    dataset.pending = pending.join(" ");
  }
}
