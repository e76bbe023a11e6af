import { test } from "uvu";
import * as assert from "uvu/assert";
import { SHAPES } from "../../scripts/bench/shapes.ts";
import { withFiles } from "../support/scratch.ts";
import { tflift } from "./support.ts";

const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=96" };
const previewOf = (scale) => withFiles(SHAPES["one huge file"](scale), (cwd) => tflift(cwd, [], { env }));

test("input that does not fit in the heap gets a clear error, and smaller input runs", () => {
  const { status, stderr } = previewOf(40);
  assert.is(status, 2);
  assert.match(stderr, /^error: This input does not fit in the memory that Node may use, about 96 MB\./m);
  assert.is(previewOf(1).status, 0);
});

test.run();
