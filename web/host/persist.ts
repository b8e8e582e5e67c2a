/** Asks the browser not to evict this origin's storage. Only a page may, and a refusal changes nothing. */
export async function persist(): Promise<void> {
  await globalThis.navigator?.storage?.persist?.().catch(() => {});
}
