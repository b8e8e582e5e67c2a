const object = (properties: object, ...required: string[]): object => ({ type: 'object', properties, required });

const tools = [
  {
    name: 'create_task',
    description: 'Add a task to the list.',
    parameters: object(
      {
        title: { type: 'string' },
        due: { type: 'string', format: 'date' },
        priority: { enum: ['low', 'normal', 'high'] },
      },
      'title',
    ),
  },
  {
    name: 'search_tasks',
    description: 'Find tasks that mention some words.',
    effect: 'read_only',
    parameters: object({ query: { type: 'string' } }, 'query'),
  },
  {
    name: 'set_timer',
    description: 'Start a countdown timer.',
    parameters: object({ minutes: { type: 'integer', minimum: 1 } }, 'minutes'),
  },
];

const form = `<form toolname="rent_bike" tooldescription="Rent a bicycle.">
  <label>Name <input name="name" required></label>
  <label>Day <input name="day" type="date" required></label>
  <label>Hours <input name="hours" type="number" min="1" max="8"></label>
  <label>Bike
    <select name="bike">
      <option value="">Choose</option>
      <option>City</option>
      <option>Mountain</option>
      <option>Electric</option>
    </select>
  </label>
  <label><input name="helmet" type="checkbox"> Helmet</label>
</form>`;

export const samples: Record<string, { source: string; request: string }> = {
  tools: { source: JSON.stringify(tools, null, 2), request: 'Add a high priority task to renew the lease, due Friday' },
  form: { source: form, request: 'Rent an electric bike for Ana Ruiz tomorrow, 3 hours, with a helmet' },
};
