import { constants, createGunzip } from 'node:zlib';
import { SizerError } from '../../core/errors.js';
import { type ByteStream, corrupt } from './byte-stream.js';

export async function* decode(input: ByteStream): AsyncGenerator<Uint8Array> {
  // A sync flush gives what a cut file holds, where the default throws it away.
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 17 });
  // Fed by hand: stream.pipeline takes 2 ms to start, which a small log would notice.
  const chunks = input.rest();
  const feed = (failure?: Error | null): void => {
    try {
      const { done, value } = failure ? chunks.return(undefined) : chunks.next();
      if (done) gunzip.end();
      else gunzip.write(value, feed);
    } catch (error) {
      gunzip.destroy(error as Error);
    }
  };
  feed();
  try {
    yield* gunzip;
  } catch (error) {
    throw error instanceof SizerError ? error : corrupt('gzip');
  }
}
