import type { Tool } from '../../../host/index.ts';
import { type Forecast, sampleForecast } from '../forecast.ts';

export const getForecast: Tool<{ city: string }, Forecast> = {
  name: 'get_forecast',
  title: 'Get the forecast',
  description: 'Get the weather forecast for a city.',
  // It changes nothing, so it runs without a dialog.
  effect: 'read_only',
  examples: ['What is the weather in Oslo?'],
  parameters: {
    type: 'object',
    properties: { city: { type: 'string' } },
    required: ['city'],
  },
  handler: ({ city }) => sampleForecast(city),
  reply: ({ city, sky, celsius }) =>
    `${city}: ${sky}, ${celsius} °C. This is sample data, not a real forecast.`,
};
