export interface Sample {
  label: string;
  filename: string;
  text: string;
}

const POSTER = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="320" font-family="sans-serif">
  <rect id="sky" width="480" height="320" fill="#e0f2fe"/>
  <circle id="sun" cx="380" cy="150" r="46" fill="#facc15"/>
  <path id="hill" d="M0 320V250Q130 150 270 240T480 230V320Z" fill="#4ade80"/>
  <text id="title" x="32" y="72" font-size="40" font-weight="bold" fill="#0f172a">Summer fair</text>
  <text id="subtitle" x="34" y="106" font-size="18" fill="#334155">Saturday from noon</text>
</svg>`;

const BUDGET = [
  ['Item', 'Planned', 'Spent'],
  ['Tents', 400, 380],
  ['Music', 250, 250],
  ['Food', 600, 145],
];

function flatSpreadsheet(rows: (string | number)[][]): string {
  const namespaces = ['office', 'table', 'text'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const cell = (value: string | number): string =>
    `<table:table-cell office:value-type=${typeof value === 'number' ? `"float" office:value="${value}"` : '"string"'}><text:p>${value}</text:p></table:table-cell>`;
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');
  return `<office:document ${namespaces.join(' ')} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet><table:table table:name="Budget">${body}</table:table></office:spreadsheet></office:body></office:document>`;
}

const CHECKOUT = {
  shapes: [
    { id: 'cart', label: 'Cart', shape_kind: 'ellipse', x: 40, y: 50, fill: '#dbeafe', stroke: '#2563eb' },
    { id: 'payment', label: 'Payment', x: 260, y: 50, fill: '#fef3c7', stroke: '#d97706' },
    { id: 'receipt', label: 'Receipt', shape_kind: 'rounded', x: 260, y: 200, fill: '#f1f5f9', stroke: '#64748b' },
  ],
  connectors: [{ source: 'cart', target: 'payment', label: 'check out', stroke: '#64748b' }],
};

const NOTEBOOK = {
  cells: [
    { cell_type: 'markdown', id: 'intro', metadata: {}, source: '# Ticket sales' },
    {
      cell_type: 'code',
      id: 'sales',
      metadata: {},
      execution_count: null,
      outputs: [],
      source: 'sales = [120, 95, 143]',
    },
    { cell_type: 'code', id: 'total', metadata: {}, execution_count: null, outputs: [], source: 'print(sum(sales))' },
  ],
  metadata: {},
  nbformat: 4,
  nbformat_minor: 5,
};

export const SAMPLES: Sample[] = [
  { label: 'Drawing', filename: 'poster.svg', text: POSTER },
  { label: 'Spreadsheet', filename: 'budget.fods', text: flatSpreadsheet(BUDGET) },
  { label: 'Diagram', filename: 'checkout.json', text: JSON.stringify(CHECKOUT) },
  { label: 'Notebook', filename: 'sales.ipynb', text: JSON.stringify(NOTEBOOK) },
];
