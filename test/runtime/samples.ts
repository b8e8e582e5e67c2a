// Turns the code samples of a Markdown page into modules that TypeScript can check.
import { parseSync } from 'vite';

export type Sample = { language: string; line: number; code: string };

const FENCE = /^( *)```(\w*)[^\n]*\n([\s\S]*?)^\1```/gm;
const INLINE_MODULE = /<script type="module">([\s\S]*?)<\/script>/dg;
const ALIASES = { typescript: 'ts', javascript: 'js', bash: 'sh', shell: 'sh', console: 'sh' };

const linesBefore = (text: string, offset: number) => text.slice(0, offset).split('\n').length - 1;

/** Fenced blocks, and as `js` the inline modules of the HTML ones. */
export function samplesOf(page: string): Sample[] {
  return [...page.matchAll(FENCE)].flatMap(({ 2: name, 3: code, index }) => {
    const line = linesBefore(page, index) + 2;
    if (name !== 'html') return { language: ALIASES[name] ?? name, line, code };
    return [...code.matchAll(INLINE_MODULE)].map((script) => ({
      language: 'js',
      line: line + linesBefore(code, script.indices[1][0]),
      code: script[1],
    }));
  });
}

function namesIn(node): string[] {
  if (!node) return [];
  if (node.type === 'Identifier') return [node.name];
  const { specifiers, declarations, properties, elements } = node;
  const children = node.declaration ? [node.declaration] : (specifiers ?? declarations ?? properties ?? elements);
  if (children) return children.flatMap(namesIn);
  return namesIn(node.local ?? node.id ?? node.value ?? node.left ?? node.argument);
}

/**
 * File names and contents. Each sample keeps its line numbers, and sees what earlier ones on the page declare.
 * A script-tag build's URL stands for the entry with the same exports.
 */
export function modulesOf(page: string, samples: Sample[]): [string, string][] {
  const known = new Map<string, string>();
  return samples.map(({ language, line, code }) => {
    const file = `${page.replace(/\W/g, '-')}.${line}.${language}`;
    const statements = parseSync(file, code).program.body.filter(({ type }) =>
      /^(?!ExportDefault).*Declaration$/.test(type),
    );
    const declared = statements.flatMap(namesIn);
    const inherited = [...known].filter(([name]) => !declared.includes(name));
    const imports = inherited.map(([name, source]) => `import { $${name} as ${name} } from './${source}';`);
    for (const name of declared) known.set(name, file);
    const exports = `export { ${[...new Set(declared)].map((name) => `${name} as $${name}`)} };`;
    const body = code
      .replace(/(['"])[^'"\n]*\/sayso\.js\1/g, "'sayso'")
      .replace(/(['"])\.?\/[^'"\n]*\/(apps|gate)\.js\1/g, "'sayso/$2'");
    return [file, `${imports.join('')}${'\n'.repeat(line - 1)}${body}\n${exports}\n`];
  });
}
