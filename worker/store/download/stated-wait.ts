/** How long a refusal asks us to wait, in milliseconds. Nothing if it does not say, or CORS hides what it says. */
export function statedWait(headers: Headers): number | undefined {
  return retryAfter(headers) ?? untilReset(headers.get('RateLimit') ?? '');
}

/** Seconds, or a date. The server's clock is the one to read that by. */
function retryAfter(headers: Headers): number | undefined {
  const value = headers.get('Retry-After') ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(headers.get('Date') ?? '') || Date.now());
  return value.endsWith('GMT') && !Number.isNaN(wait) ? Math.max(0, wait) : undefined;
}

/** As Hugging Face sends it: `"resolvers";r=0;t=55`, for no requests remaining and 55 seconds to go. */
function untilReset(header: string): number | undefined {
  const limits = header.split(',').filter((limit) => /;\s*t=\d/.test(limit));
  const spent = limits.filter((limit) => /;\s*r=0\b/.test(limit));
  const seconds = (spent.length > 0 ? spent : limits).map((limit) => Number(/;\s*t=(\d+)/.exec(limit)?.[1]));
  return seconds.length > 0 ? Math.max(...seconds) * 1000 : undefined;
}
