/** The files that the examples in `help` and docs/reference/tools.md talk about. Each tool's examples get a fresh copy. */
export const EXAMPLE_PROJECT = {
  "README.md": "# Shop\n\nA small shop.\n",
  "package.json": '{\n  "name": "shop",\n  "version": "1.0.0"\n}\n',
  "src/cart.ts": "export function total(prices: number[]): number {\n  return prices.reduce((a, b) => a + b, 0);\n}\n",
  "src/main.ts": 'import { total } from "./cart.ts";\n\nconst retries = 3;\nconsole.log(total([1, 2]), retries);\n',
  "web/menu.js": "// Opens the menu.\nfunction openMenu(menu) {\n  menu.hidden = false;\n}\n",
  "logs/app.log": "started\nlistening\nstopped\n",
};
