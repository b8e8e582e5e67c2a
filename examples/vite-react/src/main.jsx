import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Assistant, SaysoProvider, useTool } from 'sayso/react';
import { z } from 'zod';

function Timers() {
  const [timers, setTimers] = useState([]);
  useTool({
    name: 'set_timer',
    description: 'Start a countdown timer.',
    effect: 'state_changing',
    parameters: z.object({ minutes: z.int().min(1) }),
    handler: ({ minutes }) => setTimers([...timers, { id: crypto.randomUUID(), minutes }]),
  });
  return (
    <ul id="timers">
      {timers.map(({ id, minutes }) => (
        <li key={id}>{minutes} minutes</li>
      ))}
    </ul>
  );
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <SaysoProvider mode="palette">
      <h1>Kitchen timer</h1>
      <Assistant />
      <Timers />
    </SaysoProvider>
  </StrictMode>,
);
