import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const OUTER_LAYERS = {
  regex: "^(@/|(\\.\\./)+)(app|components|server)/",
  message: "lib imports no outer layer.",
};
const FRAMEWORKS = {
  regex: "^(next($|/)|@prisma/|@/lib/db/(generated|prisma)|@/lib/runtime)",
  message: "The gateway runs without Next and Prisma.",
  allowTypeImports: true,
};
const INPUT_OUTPUT = {
  regex: "^(node:(?!crypto$)|pg$|undici$|@/lib/(db/|log$))",
  message: "A pure module does no I/O.",
  allowTypeImports: true,
};

const PURE_MODULES = [
  "lib/gateway/{selection,formats,planning}/**",
  "lib/analysis/statistics/**",
  "lib/analysis/verdict/**",
  "lib/ab-tests/lifecycle.ts",
  "lib/billing/money.ts",
];

const forbid = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

export default defineConfig(
  globalIgnores([".next", ".cache", "dist", "lib/db/generated", "next-env.d.ts", "test-results"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { files: ["{app,components}/**"], extends: [reactHooks.configs.flat.recommended] },
  { files: ["e2e/**"], languageOptions: { globals: globals.browser } },
  { files: ["lib/**"], rules: { ...forbid(OUTER_LAYERS), "no-console": "error" } },
  { files: ["lib/gateway/**"], rules: forbid(OUTER_LAYERS, FRAMEWORKS) },
  {
    files: PURE_MODULES,
    ignores: ["**/*.test.ts"],
    rules: {
      ...forbid(OUTER_LAYERS, FRAMEWORKS, INPUT_OUTPUT),
      "no-restricted-globals": ["error", "fetch", "performance", "process", "setTimeout", "setInterval"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now" },
        { object: "Math", property: "random" },
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "NewExpression[callee.name='Date'][arguments.length=0]",
          message: "A pure module reads no clock.",
        },
      ],
    },
  },
);
