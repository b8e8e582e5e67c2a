export type Forecast = { city: string; sky: string; celsius: number; sample: true };

const SKIES = ['sunny', 'partly cloudy', 'overcast', 'light rain', 'windy'];

/** Made-up weather that depends only on the name, because the demo sends nothing to any server. */
export function sampleForecast(city: string): Forecast {
  const seed = [...city.toLowerCase()].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0);
  return { city, sky: SKIES[seed % SKIES.length], celsius: 6 + (seed % 17), sample: true };
}
