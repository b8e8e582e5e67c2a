import { type Plugin, parseSync, Visitor } from 'vite';

const COMPACT: Record<string, (text: string) => string> = {
  css: (text) =>
    text
      .replace(/\/\*[\s\S]*?\*\//g, '')
      .replace(/\s*\n\s*/g, ' ')
      .replace(/ ?([{};]) ?|([:,]) /g, '$1$2')
      .replace(/\b0\.(?=\d)/g, '.')
      .replaceAll(';}', '}'),
  // One space stays, since it may be that between two words.
  html: (text) => text.replace(/\n\s+/g, ' ').replace(/( [\w-]+=)"([\w-]+)"(?=[ >])/g, '$1$2'),
};

/** Takes the indentation out of Lit's templates, which a minifier must leave alone. */
export function compactTemplates(): Plugin {
  return {
    name: 'sayso-compact-templates',
    transform: {
      filter: { id: /\/web\/elements\/.*\.ts$/ },
      handler(code) {
        const edits: { start: number; end: number; text: string }[] = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            const compact = tag.type === 'Identifier' ? COMPACT[tag.name] : undefined;
            if (!compact) return;
            for (const { start, end } of quasi.quasis)
              edits.push({ start, end, text: compact(code.slice(start, end)) });
          },
        }).visit(parseSync('module.js', code).program);
        return edits
          .sort((a, b) => b.start - a.start)
          .reduce((source, { start, end, text }) => source.slice(0, start) + text + source.slice(end), code);
      },
    },
  };
}
