// Usage: tsx bench/accuracy/slurp.ts FOLDER > cases.jsonl
// Crowd workers' sentences from SLURP, which training leaves out whole, as cases for tools written here.
import { publicApps } from '../../train/data/sources.ts';
import type { Request } from '../../train/data/types.ts';

/** By SLURP's intent: the tool, and its parameters by SLURP's slot. A sentence with any other slot is left out. */
const TOOLS: Record<string, [name: string, description: string, parameters: Record<string, string>]> = {
  weather_query: ['get_weather', 'Get the weather forecast.', { place_name: 'place', date: 'day' }],
  alarm_set: ['set_alarm', 'Set a new alarm.', { time: 'time', date: 'day' }],
  alarm_query: ['list_alarms', 'List the alarms that are set.', { date: 'day' }],
  alarm_remove: ['remove_alarm', 'Remove an alarm.', { time: 'time', date: 'day' }],
  calendar_query: ['check_calendar', 'Look up events and reminders in the calendar.', { date: 'day' }],
  play_music: ['play_music', 'Play music.', { artist_name: 'artist', song_name: 'song', music_genre: 'genre' }],
  play_radio: ['play_radio', 'Play the radio.', { radio_name: 'station' }],
  play_podcasts: ['play_podcast', 'Play a podcast.', { podcast_name: 'podcast' }],
  play_game: ['play_game', 'Start a game.', { game_name: 'game' }],
  music_query: ['identify_song', 'Tell which song is playing, and who it is by.', {}],
  music_likeness: ['like_song', 'Save the current song as one that the user likes.', {}],
  datetime_query: ['get_time', 'Tell the current time and date.', { place_name: 'place' }],
  recommendation_events: [
    'find_events',
    'Find public events that are happening.',
    { place_name: 'place', date: 'day' },
  ],
  audio_volume_up: ['volume_up', 'Make the sound louder.', {}],
  audio_volume_down: ['volume_down', 'Make the sound quieter.', {}],
  audio_volume_mute: ['mute', 'Silence the speaker.', {}],
};
const MOST_OF_ONE_TOOL = 24;
const BEFORE = /\b(?:(?:on|at|for|in) )?(?:the |my )?$/i;

const tools = Object.values(TOOLS).map(([name, description, parameters]) => {
  const properties = Object.fromEntries(Object.values(parameters).map((parameter) => [parameter, { type: 'string' }]));
  return { name, description, effect: 'read_only', parameters: { type: 'object', properties } };
});

/** The labelled words are right, with or without a "the" or an "on" before them. */
function acceptable(
  { text, parts: [{ marks }] }: Request,
  parameters: Record<string, string>,
): Record<string, string[]> {
  const entries = marks.map(({ parameter, span = { start: 0, end: 0 } }) => {
    const lead = BEFORE.exec(text.slice(0, span.start))?.[0].split(/(?<= )/) ?? [];
    const words = text.slice(span.start, span.end);
    return [parameters[parameter], [words, ...lead.map((_, i) => lead.slice(i).join('') + words)]];
  });
  return Object.fromEntries(entries);
}

const [{ requests }] = publicApps(process.argv[2], 'slurp');
for (const [intent, [name, , parameters]] of Object.entries(TOOLS)) {
  const own = requests.filter(({ parts: [{ tool, marks }] }) => {
    const slots = new Set(marks.map(({ parameter }) => parameter));
    return tool === intent && slots.size === marks.length && [...slots].every((slot) => slot in parameters);
  });
  for (const [i, request] of own.slice(0, MOST_OF_ONE_TOOL).entries()) {
    const expect = [{ name, arguments: acceptable(request, parameters) }];
    console.log(JSON.stringify({ id: `${name}-${i}`, request: request.text, tools, expect }));
  }
}
