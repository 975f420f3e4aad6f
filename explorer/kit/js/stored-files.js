// The browser's copies of the files that were opened here, by digest. With them a link and the
// history still work after a reload, a sleep or a restart of the server.

const MOST_BYTES = 200 * 2 ** 20;
const LONGEST_MILLISECONDS = 24 * 3600 * 1000; // A classroom's computers are shared.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export const finished = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, {
      onsuccess: () => resolve(request.result),
      onerror: () => reject(request.error),
    }),
  );

async function openStore() {
  const request = indexedDB.open("htm-explorer-files", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files", {keyPath: "digest"});
  return (await finished(request)).transaction("files", "readwrite").objectStore("files");
}

export async function dropOldFiles() {
  try {
    const store = await openStore();
    let bytes = 0;
    const newestFirst = (await finished(store.getAll())).sort((a, b) => b.time - a.time);
    for (const {digest, blob, time} of newestFirst) {
      bytes += blob.size;
      if (bytes > MOST_BYTES || Date.now() - time > LONGEST_MILLISECONDS) store.delete(digest);
    }
  } catch {
    // A browser that forbids storage has none.
  }
}

/**
 * @param {string} digest
 * @param {File} file
 */
export async function storeFile(digest, file) {
  try {
    const blob = new Blob([await file.arrayBuffer()]); // A copy, since the file may be edited.
    await finished((await openStore()).put({digest, name: file.name, blob, time: Date.now()}));
    await dropOldFiles();
  } catch {
    // The tab then asks the visitor for the file when it needs it again.
  }
}

/** @param {string} digest */
export async function storedFile(digest) {
  const found = await openStore()
    .then((store) => finished(store.get(digest)))
    .catch(() => null);
  return found ? new File([found.blob], found.name) : null;
}
