import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/target/", "**/bin/", "**/obj/", "**/dist/", "tests/fixtures/"]),
  js.configs.recommended,
  { files: ["**/*.{ts,mts,cts}"], extends: [typescript.configs.recommended] },
  { ignores: ["pipeline/**"], languageOptions: { globals: globals.node } },
  // The report's and the studio's scripts run in a page, as do parts of the tests that drive them.
  { files: ["pipeline/**", "tests/**"], languageOptions: { globals: globals.browser } },
);
