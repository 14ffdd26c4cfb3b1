/** The site's layers, top first. Each imports only from those after it. */
const LAYERS = "pages app features ui engine store sources risk judge forecasts prices support".split(" ");

const inside = (folders) => `^web/src/(${folders.join("|")})/`;

export default {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "every-file-has-a-layer",
      severity: "error",
      from: {},
      to: { path: "^web/src/", pathNot: inside(LAYERS) },
    },
    ...LAYERS.slice(1).map((layer, above) => ({
      name: `${layer}-imports-downwards`,
      severity: "error",
      from: { path: inside([layer]) },
      to: { path: inside(LAYERS.slice(0, above + 1)) },
    })),
  ],
  options: { includeOnly: "^web/src/", tsPreCompilationDeps: true },
};
