import { openDB } from 'idb';

// A database as JSON, by plain IndexedDB calls, so that a fixture owes nothing to the code that it tests.

export async function dumpDatabase(name) {
  const database = await openDB(name);
  const stores = {};
  for (const store of database.objectStoreNames) {
    const own = database.transaction(store).store;
    const indexes = Object.fromEntries(Array.from(own.indexNames, (index) => [index, own.index(index).keyPath]));
    const [keys, values] = await Promise.all([own.getAllKeys(), own.getAll()]);
    stores[store] = { keyPath: own.keyPath, indexes, rows: keys.map((key, index) => [key, values[index]]) };
  }
  database.close();
  const tagged = (_, value) => (value instanceof Float32Array ? { float32: [...value] } : value);
  return JSON.stringify({ name, version: database.version, stores }, tagged);
}

export async function restoreDatabase(dump) {
  const { name, version, stores } = JSON.parse(dump, (_, v) => (v?.float32 ? Float32Array.from(v.float32) : v));
  const database = await openDB(name, version, {
    upgrade(database) {
      for (const [store, { keyPath, indexes, rows }] of Object.entries(stores)) {
        const own = database.createObjectStore(store, { keyPath });
        for (const [index, path] of Object.entries(indexes)) own.createIndex(index, path);
        for (const [key, value] of rows) own.put(value, keyPath ? undefined : key);
      }
    },
  });
  database.close();
}
