/** The files that generated expressions read. */

import { constants, generateKeyPairSync, publicEncrypt } from "node:crypto";

export const TEXT_FILES: Readonly<Record<string, string>> = {
  "files/plain.txt": "#!/bin/sh\necho ${HOME}\n",
  "files/windows.txt": "привет\r\nmir",
  "files/combining.txt": "e\u0301\n",
};

export const KEY_FILE = "files/key.pem";
export const CIPHERTEXT_FILE = "files/secret.txt";

// The key differs from run to run, but what `rsadecrypt` gives does not.
const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const ciphertext = publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from("secret"));

export const DATA_FILES: Readonly<Record<string, string>> = {
  ...TEXT_FILES,
  [KEY_FILE]: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
  [CIPHERTEXT_FILE]: ciphertext.toString("base64"),
};
