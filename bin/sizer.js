#!/usr/bin/env node
// Runs the command's bundle from V8's code cache, which saves over a third of its time. Under another Node than the
// one that built it, V8 rejects the cache and compiles the source.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const fileOf = (bundle) => join(__dirname, `../dist/cli/${bundle}.js`);
const loaded = new Map();

function load(bundle) {
  if (loaded.has(bundle)) return loaded.get(bundle).exports;
  const [filename, module] = [fileOf(bundle), { exports: {} }];
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: readFileSync(`${filename}.cache`),
  });
  const resolve = (id) => (id.startsWith('packages/') ? load(id) : require(id));
  loaded.set(bundle, module);
  script.runInThisContext()(resolve, module, module.exports, filename);
  return module.exports;
}

load(process.argv.slice(2, 4).find((word) => /^[a-z]+$/.test(word) && existsSync(fileOf(word))) ?? 'no-command');
