// SPDX-License-Identifier: Apache-2.0
//
// Answers a JSON list of requests on standard input with the reference implementation, as the npm
// package ntru-legacy has it. Its API is fixed to EES743EP1, but the code below it takes the set
// from the key, once four lengths in its memory have been changed to match.

"use strict";

const LENGTHS_AT = 2900;
const EES743EP1 = [1027, 1120, 1022, 106];

let wasm;
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...parameters) => {
  const result = await instantiate(...parameters);
  wasm = (result.instance ?? result).exports;
  return result;
};

const loaded = require("ntru-legacy");
const ntru = loaded.ntru ?? loaded;
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const memory = () => new Uint8Array(wasm.d.buffer);
const lengths = () => new Uint16Array(wasm.d.buffer, LENGTHS_AT, 4);

function put(text) {
  const address = wasm.g(4096);
  memory().set(Buffer.from(text, "hex"), address);
  return address;
}

async function answer(request) {
  lengths().set(request.lengths ?? EES743EP1);
  if (request.do === "keygen") {
    const { publicKey, privateKey } = await ntru.keyPair();
    return [hex(publicKey), hex(privateKey)];
  }
  const out = put("");
  const [input, key] = [put(request.input), put(request.key)];
  let length;
  if (request.do === "encrypt") {
    length = wasm.o(input, request.input.length / 2, key, out) === 0 ? lengths()[2] : -1;
  } else {
    length = wasm.p(input, key, out);
  }
  return length < 0 ? null : hex(memory().slice(out, out + length));
}

async function main() {
  await ntru.publicKeyBytes;
  if (String(lengths()) !== String(EES743EP1)) {
    throw new Error("the lengths are not where this version of the package should have them");
  }
  const answers = [];
  for (const request of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
    answers.push(await answer(request));
  }
  console.log(JSON.stringify(answers));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
