import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["*", "!src"] },
  { ...js.configs.recommended, languageOptions: { globals: globals.browser } },
  {
    // These must load from file://, where modules do not.
    files: ["src/catlib_book/_site/static/{,search/}*.js"],
    languageOptions: { sourceType: "script" },
  },
];
