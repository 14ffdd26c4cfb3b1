/** The site's layers, top first. Each imports only from the rows under it. docs/architecture.md says what each holds. */
const LAYERS = [
  ["pages"],
  ["app"],
  ["features"],
  ["widgets"],
  ["navigation", "importing"],
  ["store", "ui"],
  ["engine", "sources"],
  ["risk", "regression"],
  ["judge"],
  ["forecasts"],
  ["prices"],
  ["support"],
];

const inside = (folders) => `^web/src/(${folders.join("|")})/`;

export default {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "every-file-has-a-layer",
      severity: "error",
      from: {},
      to: { path: "^web/src/", pathNot: inside(LAYERS.flat()) },
    },
    ...LAYERS.map((row, at) => ({
      name: `${row.join("-and-")}-import-downwards`,
      severity: "error",
      from: { path: inside(row) },
      to: { path: inside(LAYERS.slice(0, at + 1).flat()), pathNot: "^web/src/$1/" },
    })),
    {
      name: "the-embed-keeps-nothing",
      comment: "The page that other sites frame must neither read nor store anything on the visitor's device.",
      severity: "error",
      from: { path: "^web/src/pages/embed/" },
      to: { path: "^web/src/(store/(?!published|pack|listing)|support/deviceSettings|app/)", reachable: true },
    },
    {
      name: "features-stand-alone",
      comment: "Move what two views share to widgets/ if it draws, and to a layer under that if it doesn't.",
      severity: "error",
      from: { path: "^web/src/features/([^/]+)/" },
      to: { path: "^web/src/features/", pathNot: "^web/src/features/$1/" },
    },
  ],
  options: { includeOnly: "^web/src/", tsPreCompilationDeps: true },
};
