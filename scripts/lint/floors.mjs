// The ESLint rule that keeps lib/ in floors. Imports of types count like any other.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript";

/** The files of this project that a text imports, each with the place of its import. */
function importsIn(text, file, root) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName: name, pos }) => {
    if (!/^(@\/|\.)/.test(name)) return [];
    const bare = name.startsWith("@/") ? join(root, name.slice(2)) : join(dirname(file), name);
    const target = [".ts", ".tsx", `${sep}index.ts`].map((end) => bare + end).find(existsSync);
    return target ? { target, pos } : [];
  });
}

/** A chain of imports that leads from `from` to `goal` inside one folder of lib/, or null. */
function chainOf(from, goal, { root, folderOf }, seen = new Set()) {
  if (from === goal) return [goal];
  if (seen.has(from) || folderOf(from) !== folderOf(goal) || from.includes(`${sep}generated${sep}`))
    return null;
  seen.add(from);
  for (const { target } of importsIn(readFileSync(from, "utf8"), from, root)) {
    const rest = chainOf(target, goal, { root, folderOf }, seen);
    if (rest) return [from, ...rest];
  }
  return null;
}

/**
 * Takes the floors from the top down, each a list of folders. A folder may import those that come after
 * it, on its own floor too. So no circle can pass through two folders, and only those inside one need a search.
 */
export const floors = {
  meta: { type: "problem", schema: [{ type: "array", items: { type: "array", items: { type: "string" } } }] },
  create({ cwd: root, filename, options, report, sourceCode }) {
    const order = options[0].flat();
    const shortName = (file) => relative(root, file).replaceAll(sep, "/");
    const folderOf = (file) => /^lib\/([^/]+)\//.exec(shortName(file))?.[1];
    const own = folderOf(filename);

    function problemWith(target) {
      const folder = folderOf(target);
      if (order.indexOf(folder) < order.indexOf(own))
        return `lib/${own} may not import ${shortName(target)}, which stands above it. Move what it needs down.`;
      const circle = chainOf(target, filename, { root, folderOf });
      return circle && `This import closes a circle: ${[filename, ...circle].map(shortName).join(" → ")}`;
    }

    return {
      Program(node) {
        if (!order.includes(own))
          return report({ node, message: "Each file of lib/ belongs in a folder that has a floor." });
        for (const { target, pos } of importsIn(sourceCode.text, filename, root)) {
          const message = problemWith(target);
          if (message) report({ loc: sourceCode.getLocFromIndex(pos), message });
        }
      },
    };
  },
};
