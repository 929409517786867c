export function loadCsv(): typeof import("csv-parse/sync");
export function loadIpaddr(): typeof import("ipaddr.js");
export function loadRe2(): typeof import("re2js", { with: { "resolution-mode": "import" } });
export function loadYaml(): typeof import("yaml");
