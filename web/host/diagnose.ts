const COPY = 'Copy the runtime there with `sayso runtime DIR`, or set the runtime option to where it is.';
const FETCH_DEADLINE_MS = 3000;

/** A frame that fails gives no reason. Fetching its address often does, where the page may read the answer. */
export async function diagnose(frame: URL, folder: URL): Promise<string> {
  const response = await fetch(frame, { signal: AbortSignal.timeout(FETCH_DEADLINE_MS) }).catch(() => undefined);
  if (!response) {
    const causes = 'the path is wrong, the network is down, or framing is refused (X-Frame-Options, CSP or COEP)';
    return `Nothing answered from ${folder}. Either ${causes}. ${COPY}`;
  }
  if (!response.ok) return `The path is wrong: ${folder}frame.html gives status ${response.status}. ${COPY}`;
  const html = await response.text().catch(() => '');
  if (!html.includes('<title>Sayso runtime</title>')) {
    return `The path is wrong, or a router or service worker answers for it: ${folder}frame.html is another page. ${COPY}`;
  }
  const { headers } = response;
  if (!headers.get('content-type')?.includes('text/html')) {
    return `${folder}frame.html is not served as text/html. Some package CDNs refuse to, so host the folder yourself.`;
  }
  const refusal =
    headers.get('x-frame-options') ?? headers.get('content-security-policy')?.match(/frame-ancestors[^;]*/)?.[0];
  if (refusal) return `Framing is refused: ${folder} is served with "${refusal}". Allow this page to frame it.`;
  const causes = "framing is refused by this page's CSP (frame-src) or COEP, or its script is missing or blocked";
  return `${folder}frame.html is there, but did not run. Either ${causes}. The console says which.`;
}
