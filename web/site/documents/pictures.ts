import type { DocumentAdapter, Rendering } from '../../apps/index.ts';
import { find } from '../shared/find.ts';

let latest = 0;

/** Shows a document, beside an earlier version if there is one. Of calls that overlap, the last one counts. */
export async function showPictures(
  after: DocumentAdapter,
  before?: DocumentAdapter,
  isProposed = false,
): Promise<void> {
  const turn = ++latest;
  const renderings = await Promise.all([after, ...(before ? [before] : [])].map((version) => version.render()));
  // A canvas that the page shrinks by more than half loses thin lines.
  const resizeWidth = Math.round(720 * devicePixelRatio);
  const bitmaps = await Promise.all(
    renderings.map(({ image }) => createImageBitmap(image, { resizeWidth, resizeQuality: 'high' })),
  );
  if (turn !== latest) return;
  draw('#after', isProposed ? 'After, if you approve' : before ? 'After' : 'Now', renderings[0], bitmaps[0]);
  if (before) draw('#before', 'Before', renderings[1], bitmaps[1]);
  find('#before').hidden = !before;
  find('#after').classList.toggle('proposed', isProposed);
  const { description, capture_complete } = renderings[0];
  find('#summary').textContent =
    `${description}${capture_complete ? '' : ' The picture may leave things out. The file keeps them.'}`;
}

function draw(figure: string, caption: string, { description }: Rendering, bitmap: ImageBitmap): void {
  const canvas = find<HTMLCanvasElement>(`${figure} canvas`);
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height, ariaLabel: `${caption}: ${description}` });
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  bitmap.close();
  find(`${figure} figcaption`).textContent = caption;
}
