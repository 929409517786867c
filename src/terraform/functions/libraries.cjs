// Evaluation is synchronous, so `import()` is of no use to it. In CommonJS both Node and the bundler put off loading a
// library until the first call that needs it. The types are in libraries.d.cts.
let csv, ipaddr, re2, yaml;

exports.loadCsv = () => (csv ??= require("csv-parse/sync"));
exports.loadIpaddr = () => (ipaddr ??= require("ipaddr.js"));
exports.loadRe2 = () => (re2 ??= require("re2js"));
exports.loadYaml = () => (yaml ??= require("yaml"));
