import { element, type Report } from '../../protocol.ts';
import { refuse } from '../../shared/refuse.ts';
import { count } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { copyXml } from '../xml.ts';
import { canvasOf, readModel } from './cells.ts';
import { drawDiagram } from './draw.ts';
import { applyToDiagram, removeLooseConnectors } from './operations.ts';
import { blankDiagram, type Diagram, pageNames, writeDiagram } from './pages.ts';
import { diagramTools, TARGET } from './tools.ts';

export const drawio: Format<Diagram> = {
  id: 'drawio',
  name: 'draw.io',
  description: 'A diagram of shapes and connectors.',
  limitations: ['One page is in view at a time. There is no automatic layout.'],
  actionTypes: ['modify_file', 'navigate'],
  target: TARGET,
  blank: blankDiagram,
  copy: (diagram) => ({ ...diagram, xml: copyXml(diagram.xml), deleted: new Set() }),
  apply: applyToDiagram,
  finish: removeLooseConnectors,
  isSame: (a, b) => a.xml.isEqualNode(b.xml),
  navigate(diagram, name): void {
    const names = pageNames(diagram);
    if (!names.includes(name)) refuse(`There is no page "${name}". The pages are: ${names.join(', ')}.`);
    diagram.page = names.indexOf(name);
  },
  report,
  draw: drawDiagram,
  write: (diagram) => ({ bytes: writeDiagram(diagram), type: 'application/vnd.jgraph.mxfile' }),
  operations: diagramTools,
};

function report(diagram: Diagram): Report {
  const { shapes, connectors } = readModel(diagram);
  const names = pageNames(diagram);
  const listed = (type: string, values: (typeof shapes | typeof connectors)[number][]): Report['elements'] =>
    values.map((value) => {
      const actions = [`update_${type}`, 'delete_element'];
      return element({ id: `${type}:${value.id}`, type, label: value.label || value.id, value, actions });
    });
  return {
    elements: [
      element({ id: 'canvas', type: 'canvas', label: 'Canvas', value: canvasOf(diagram), actions: ['resize_canvas'] }),
      ...listed('shape', shapes),
      ...listed('connector', connectors),
    ],
    summary: `A diagram with ${count(shapes.length, 'shape')} and ${count(connectors.length, 'connector')}.`,
    state: { current_view: 'canvas' },
    navigation: {
      available_views: names.map((name) => ({ id: name, label: name, description: '' })),
      current_path: names[diagram.page],
      reachable_from_here: names,
    },
  };
}
