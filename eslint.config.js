import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/.venv/", ".uv/", ".peers/", "**/dist/"]),
  js.configs.recommended,
  typescript.configs.strict,
);
