export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b212b; --muted: #586273; --line: #dfe3ea; --accent: #1d5fd1;
  --critical: #c01a34; --high: #b4490a; --medium: #856500; --low: #1d5fd1; --info: #586273; --good: #17703c;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #181e27; --text: #e5e9f0; --muted: #9ba6b7; --line: #2c3542; --accent: #7db0ff;
    --critical: #ff7688; --high: #ffa05c; --medium: #e3c55a; --low: #7db0ff; --info: #9ba6b7; --good: #62cf8e;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
body {
  max-width: 1180px; margin: 0 auto; padding: 28px 20px; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif; overflow-wrap: anywhere;
}
h1, h2, p, ul, pre { margin: 0; padding: 0; }
h1 { margin: 4px 0 6px; font-size: 26px; letter-spacing: -0.01em; }
h2 { font-size: 17px; }
ul { list-style: none; }
small { display: block; color: var(--muted); font-size: 13px; }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
header p, footer { color: var(--muted); font-size: 14px; }
.product { display: flex; justify-content: space-between; gap: 12px; }
.product b { color: var(--accent); }
footer { margin-top: 18px; }
section { margin-top: 18px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow: hidden; }
summary { cursor: pointer; }

.critical, .stripped, .removed { --tone: var(--critical); }
.high, .will-strip { --tone: var(--high); }
.medium, .undeclared, .warning { --tone: var(--medium); }
.low, .missing { --tone: var(--low); }
.info, .none, .cloud-owned { --tone: var(--info); }
.declared, .added { --tone: var(--good); }
.added, .removed { color: var(--tone); }

.summary { display: grid; gap: 16px; padding: 18px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(96px, 1fr)); gap: 10px; }
.tiles li {
  padding: 8px 14px; border-left: 4px solid var(--tone); border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 9%, transparent);
}
.tiles b { display: block; color: var(--tone); font-size: 26px; line-height: 1.2; }
.tiles .none { border-color: var(--line); color: var(--muted); }
.chart li { display: grid; grid-template-columns: 92px 56px 1fr; gap: 12px; align-items: center; padding: 2px 0; font-size: 14px; }
.chart b { text-align: right; }
.chart svg { width: 100%; height: 14px; }
.chart rect { fill: var(--tone); stroke: var(--card); }
.chart .high { fill: #ee8434; }
.chart .medium { fill: #e3c04a; }

.list summary { padding: 14px 18px; }
.list h2 { display: inline; }
.list li { padding: 8px 18px; border-top: 1px solid var(--line); }
.warning { border-color: var(--tone); }
.warning summary { color: var(--tone); background: color-mix(in srgb, var(--tone) 9%, transparent); }
.remedy { white-space: pre-wrap; }
.empty { padding: 18px; color: var(--muted); }

.title { display: flex; flex-wrap: wrap; gap: 4px 20px; align-items: center; padding: 14px 18px 8px; }
.title h2 { flex: 1 0 auto; }
.pager { display: flex; gap: 6px; align-items: center; color: var(--muted); font-size: 14px; }
.filters { display: flex; flex-wrap: wrap; gap: 10px; padding: 0 18px 14px; }
label { display: grid; gap: 2px; color: var(--muted); font-size: 13px; }
.search { flex: 1 1 220px; }
input, select, button {
  height: 34px; padding: 0 10px; border: 1px solid color-mix(in srgb, var(--muted) 60%, transparent); border-radius: 6px;
  background: var(--card); color: var(--text); font: inherit; font-size: 14px;
}
select { min-width: 110px; max-width: 220px; }
button { width: 34px; font-size: 18px; cursor: pointer; }
button:disabled { opacity: 0.4; cursor: default; }

#findings li { border-top: 1px solid var(--line); }
#findings summary { display: grid; grid-template-columns: 80px 92px 1fr 14px; gap: 12px; align-items: baseline; padding: 9px 18px; }
#findings summary::-webkit-details-marker { display: none; }
#findings summary::after { content: "›"; color: var(--muted); text-align: center; }
#findings [open] summary::after { rotate: 90deg; }
#findings summary:hover, tbody tr:hover > * { background: var(--page); }
.badge {
  padding: 2px 0; border-radius: 10px; background: color-mix(in srgb, var(--tone) 11%, transparent); color: var(--tone);
  font-size: 11px; font-weight: 700; letter-spacing: 0.04em; text-align: center; text-transform: uppercase;
}
.badge.critical { background: var(--tone); color: var(--card); }
.kind { color: var(--muted); font-size: 14px; }
.body { display: grid; gap: 4px; padding: 4px 44px 14px 214px; }
.body p code { padding: 1px 5px; border-radius: 4px; background: var(--page); }
.body pre { padding: 10px 12px; border-radius: 6px; background: var(--page); }

.legend { display: flex; flex-wrap: wrap; gap: 8px 16px; padding: 0 18px 14px; color: var(--muted); font-size: 13px; }
.legend li { display: flex; gap: 6px; align-items: center; }
.mark {
  display: inline-block; flex: none; width: 20px; height: 20px; border-radius: 5px; vertical-align: middle;
  background: var(--tone); color: var(--card); font-size: 13px; font-weight: 700; line-height: 20px; text-align: center;
}
.mark.declared, .mark.cloud-owned { background: color-mix(in srgb, var(--tone) 14%, transparent); color: var(--tone); }
.mark.risky { outline: 2px solid var(--text); outline-offset: 1px; }
.scroll { overflow: auto; border-top: 1px solid var(--line); }
table:not(.dense) { width: 100%; }
table { border-spacing: 0; font-size: 13px; }
th, td { border: solid var(--line); border-width: 0 1px 1px 0; font-weight: 400; }
td { min-width: 34px; height: 32px; padding: 0; text-align: center; }
th:first-child {
  position: sticky; left: 0; min-width: 150px; width: 300px; padding: 4px 12px 4px 18px;
  background: var(--card); text-align: left;
}
thead th { min-width: 110px; padding: 8px; vertical-align: bottom; }
.dense th + th { min-width: 0; padding: 8px 0; }
.dense th + th span {
  display: inline-block; max-height: 260px; writing-mode: vertical-rl; rotate: 180deg;
  line-height: 1.15; text-align: left; padding: 0 3px;
}
@media (max-width: 680px) {
  #findings summary { grid-template-columns: 80px 1fr 14px; gap: 4px 12px; }
  .message { grid-column: 1 / -1; order: 1; }
  .body { padding: 4px 18px 14px; }
}
`;
