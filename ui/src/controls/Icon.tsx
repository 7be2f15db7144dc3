const RING = "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z";

// Drawn rather than typed: the bundled font has few symbols, and fallbacks differ by machine.
const PATHS = {
  down: "M4.5 6.5 8 10l3.5-3.5",
  right: "M6.5 4.5 10 8l-3.5 3.5",
  left: "M9.5 4.5 6 8l3.5 3.5",
  first: "M11.5 4.5 8 8l3.5 3.5M4.5 4.5v7",
  last: "M4.5 4.5 8 8l-3.5 3.5M11.5 4.5v7",
  to: "M3 8h10M9.5 4.5 13 8l-3.5 3.5",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  check: "M3.5 8.5l3 3 6-7",
  plus: "M8 3.5v9M3.5 8h9",
  search: "M7 2.8a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 0 0 0-8.4zM10.2 10.2l3.2 3.2",
  ascending: "M8 12.5v-9M4.5 7 8 3.5 11.5 7",
  descending: "M8 3.5v9M4.5 9 8 12.5 11.5 9",
  warning: "M8 2.5 14 13H2zM8 6.6v2.8M8 11.2v.1",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.1v.1",
  better: "M3.5 8.5l3 3 6-7",
  worse: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  not_established: RING,
  descriptive: "M4.5 8h7",
  varied: "M3.5 8.8c1.5-3.3 3-2.3 4.5-.8s3 2.5 4.5-.8",
  overview: "M2.5 2.5h4.5v6H2.5zM9.5 2.5h4v3h-4zM2.5 11h4.5v2.5H2.5zM9.5 8h4v5.5h-4z",
  calibration: "M2.5 2.5v11h11M5 11l2.5-3.5 2.5-.5 3-3.5",
  direction: "M2 11.5 6 7.5l2.5 2.5L14 4.5M10.5 4.5H14V8",
  edge: "M2 11h12M2 3c3 3 6 3.5 12 3.5M2 14c3-4.5 6-5 12-5",
  returns: "M2 13.5h12M4 11V8.5M8 11V6M12 11V3",
  ranges: "M2.5 5v6M13.5 5v6M2.5 8h3M10.5 8h3M5.5 5.5h5v5h-5z",
  queue: "M2.5 9 4 3h8l1.5 6v4h-11zM2.5 9h3l1 1.5h3l1-1.5h3",
  market: "M5 2v3M3.5 5h3v6h-3zM5 11v3M11 2v1.5M9.5 3.5h3V8h-3zM11 8v3.5",
  compare: "M8 2v12M2.5 7h3v5h-3zM10.5 4h3v8h-3z",
  swap: "M3 5.5h10M10.5 3 13 5.5 10.5 8M13 10.5H3M5.5 8 3 10.5 5.5 13",
  forecasts: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  routing: "M2 8h3.5C8 8 8 4 10.5 4H14M5.5 8C8 8 8 12 10.5 12H14",
  runs: "M2 4.5l1.3 1.3L5.5 3M8 4.5h6M2.3 10l3 3M5.3 10l-3 3M8 11.5h6",
  reported: "M2.5 3h11v8h-6l-3 2.5V11h-2zM5.3 5.8h5.4M5.3 8.2h3.2",
  graders: "M8 2.5v11M5 13.5h6M3.5 4.5h9M3.5 4.5 1.5 9.5h4zM12.5 4.5l-2 5h4z",
  play: "M5 3l7.5 5L5 13z",
  folder: "M2 3.5h4L7.5 5H14v7.5H2z",
  record: "M4 2.5h8v11H4zM6.3 5.5h3.4M6.3 8h3.4M6.3 10.5h1.7",
  readiness: "M3.5 14V2.5M3.5 3h9l-2 3 2 3h-9",
  failures: "M5.7 2.5h4.6l3.2 3.2v4.6l-3.2 3.2H5.7l-3.2-3.2V5.7zM8 5.3v3.2M8 10.6v.1",
  studies: "M5.5 2.5h5M6.5 2.5v4L3 13.5h10l-3.5-7v-4M4.7 10.2h6.6",
  maturity: "M2 13h4V9.5h4V6h4V2.5",
  unknown: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.9 8 9.8M8 12.4v.1",
  past: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.2 1.5",
  clients: "M3 13.5v-11h7v11M10 6.5h3v7M1.5 13.5h13M5.5 5.5h2M5.5 8h2M5.5 10.5h2",
  team: "M6 3a2.2 2.2 0 1 0 0 4.4A2.2 2.2 0 0 0 6 3zM2 13c0-4.4 8-4.4 8 0M10.5 3.2c2.2.6 2.2 3.4 0 4M12 10c1.3.5 2 1.5 2 3",
  preview: "M1.5 8C4 2.8 12 2.8 14.5 8 12 13.2 4 13.2 1.5 8zM8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4z",
  sight: `${RING}M8 1v4.5M8 10.5V15M1 8h4.5M10.5 8H15`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
