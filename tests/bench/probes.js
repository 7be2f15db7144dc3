// Runs in the window's page. Every time is taken here, so the driver's round trips add nothing to it.

const CHART = '[data-testid="chart-reliability"] [role="img"] svg';
const GRID = '[role="grid"]';
const SCROLL_MS = 2000;
const SCROLL_PX_A_FRAME = 90;

const id = (name) => `[data-testid="${name}"]`;
const find = (selector) => document.querySelector(selector);
const frame = () => new Promise(requestAnimationFrame);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves at the change of the page that makes `found` give something. */
function until(found) {
  return new Promise((resolve, reject) => {
    const look = () => {
      const [fault, result] = [find(id("error")), found()];
      if (!fault && !result) return;
      observer.disconnect();
      if (fault) reject(new Error(fault.textContent));
      else resolve(result);
    };
    const observer = new MutationObserver(look);
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributes: true,
    });
    look();
  });
}

/** A frame's callbacks run before it is painted, and a timer set in one runs after. */
async function painted() {
  await frame();
  await pause(0);
}

/** One load can start another, so nothing must be loading twice over. */
async function idle() {
  for (let times = 0; times < 2; times++) {
    await pause(150);
    await until(() => !find('[aria-busy="true"]'));
  }
}

async function click(selector) {
  (await until(() => find(selector))).click();
  await idle();
}

const probes = {
  /** When every part of Overview has been drawn. */
  async overview() {
    const isWhole = () => find(id("overview")) && !find('[aria-busy="true"]');
    const wasDrawn = Boolean(isWhole());
    await until(isWhole);
    await painted();
    return { at: Date.now() / 1000, wasDrawn };
  },

  async openCalibration() {
    await click(id("nav-forecasts"));
    await until(() => find(CHART));
  },

  async brier() {
    await idle();
    return find(id("figure-brier")).textContent;
  },

  async openRegimes() {
    await click(id("filter-add"));
    await click(id("filter-regime"));
  },

  /** Seconds from a click on a regime to the new chart. */
  async toggleRegime(regime) {
    const option = await until(() =>
      find(`${id("filter-value")}[data-filter-value="${regime}"]`),
    );
    const before = find(CHART);
    const started = performance.now();
    option.click();
    await until(() => find(CHART) && find(CHART) !== before);
    await painted();
    return (performance.now() - started) / 1000;
  },

  async openForecasts() {
    await click(id("filter-clear"));
    await click(id("page-forecasts"));
    await until(() => find(id("row")));
  },

  /** The longest wait for a frame, in seconds, while the table scrolls steadily through pages not yet fetched. */
  async scroll() {
    await idle();
    const grid = find(GRID);
    let longest = 0;
    await frame();
    for (const end = performance.now() + SCROLL_MS; performance.now() < end;) {
      const started = performance.now();
      grid.scrollTop += SCROLL_PX_A_FRAME;
      await frame();
      longest = Math.max(longest, performance.now() - started);
    }
    return longest / 1000;
  },

  /** Seconds from a jump to this share of the table's height until every row there is filled. */
  async jump(share) {
    await idle();
    const grid = find(GRID);
    const firstRow = () =>
      grid.querySelector(id("row"))?.getAttribute("aria-rowindex");
    const before = firstRow();
    const started = performance.now();
    grid.scrollTop = share * (grid.scrollHeight - grid.clientHeight);
    await until(
      () =>
        firstRow() &&
        firstRow() !== before &&
        grid.getAttribute("aria-busy") !== "true",
    );
    await painted();
    return (performance.now() - started) / 1000;
  },
};
