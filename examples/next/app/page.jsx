'use client';

import { tool } from 'ai';
import { useEffect, useState } from 'react';
import { registerAiTools } from 'sayso/ai-sdk';
import { useAgent } from 'sayso/react';
import { z } from 'zod';

export default function Page() {
  const [timers, setTimers] = useState([]);
  const { registerTool } = useAgent();

  useEffect(() => {
    const tools = {
      setTimer: tool({
        description: 'Start a countdown timer.',
        inputSchema: z.object({ minutes: z.int().min(1) }),
        execute: ({ minutes }, { toolCallId }) => setTimers((earlier) => [...earlier, { id: toolCallId, minutes }]),
      }),
    };
    const mounted = new AbortController();
    registerAiTools({ registerTool }, tools, { signal: mounted.signal });
    return () => mounted.abort();
  }, [registerTool]);

  const rows = timers.map(({ id, minutes }) => <li key={id}>{minutes} minutes</li>);
  return (
    <main>
      <h1>Kitchen timer</h1>
      <ul id="timers">{rows}</ul>
    </main>
  );
}
