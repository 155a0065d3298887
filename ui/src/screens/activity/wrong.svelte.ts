/** The check that the person has called wrong. Its dialog belongs to the window, since an ask or a row may go meanwhile. */
export const wrong = $state<{ check?: string }>({});
