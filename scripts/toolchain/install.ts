import { installCloud } from "./cloud.ts";
import { CACHE } from "./conda.ts";
import { installToolchain } from "./toolchain.ts";

try {
  installToolchain();
  installCloud();
  console.log(`Engines and providers are in ${CACHE}`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
