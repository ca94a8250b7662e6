/** Reads a TIFF's first band, around the places where geotiff 3.0 would give wrong heights without complaint. */
import type { GeoTIFFImage, Pool } from "geotiff";

type Library = typeof import("geotiff");
type Settings = Parameters<Library["getDecoder"]>[1];

const HORIZONTAL = 2;
const UNCOMPRESSED = 1;

function swapped(block: ArrayBufferLike, size: number): ArrayBufferLike {
  const bytes = new Uint8Array(block);
  for (let at = 0; at < bytes.length; at += size) {
    for (let a = at, b = at + size - 1; a < b; a++, b--) {
      const byte = bytes[a];
      bytes[a] = bytes[b];
      bytes[b] = byte;
    }
  }
  return block;
}

/** The library undoes predictors as if every file were little-endian, so samples are turned round for that step. */
function bigEndianPool({ getDecoder }: Library, size: number): Pool {
  const bindParameters = (compression: number, settings: Settings) => ({
    async decode(block: ArrayBufferLike): Promise<ArrayBufferLike> {
      const plain = await (await getDecoder(compression, { ...settings, predictor: 1 })).decode(block);
      if (settings.predictor === 1) return plain;
      const differences = settings.predictor === HORIZONTAL ? swapped(plain, size) : plain;
      return swapped(await (await getDecoder(UNCOMPRESSED, settings)).decode(differences), size);
    },
  });
  return { bindParameters } as unknown as Pool;
}

/** Parses a copy of the bytes, with every tag loaded. Later images, such as overviews, are passed over. */
export async function firstImage(library: Library, bytes: Uint8Array): Promise<GeoTIFFImage> {
  const tiff = await library.fromArrayBuffer(new Uint8Array(bytes).buffer);
  // Tags that are left for later are also loaded as if every file were little-endian.
  tiff.parser.eager = true;
  return await tiff.getImage();
}

/** The library takes a block that is cut short as it is. */
async function checkBlocks(image: GeoTIFFImage, length: number): Promise<void> {
  const tags = image.getFileDirectory();
  const kind = image.isTiled ? "Tile" : "Strip";
  const starts = await tags.loadValue(`${kind}Offsets`) ?? [];
  const sizes = await tags.loadValue(`${kind}ByteCounts`) ?? [];
  const across = Math.ceil(image.getWidth() / image.getTileWidth());
  for (let i = 0; i < across * Math.ceil(image.getHeight() / image.getTileHeight()); i++) {
    const end = Number(starts[i]) + Number(sizes[i]);
    if (!(end <= length)) throw new RangeError(`block ${i} of its cells does not lie within its ${length} bytes`);
  }
}

/** `length` is the file's. */
export async function readBand(library: Library, image: GeoTIFFImage, length: number): Promise<Float32Array> {
  await checkBlocks(image, length);
  const pool = image.littleEndian ? undefined : bigEndianPool(library, image.getSampleByteSize(0));
  const [band] = await image.readRasters({ samples: [0], pool });
  return band instanceof Float32Array ? band : new Float32Array(band);
}
