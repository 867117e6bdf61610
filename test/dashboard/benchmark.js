// Measures the dashboard in Chromium against the mock server: node test/dashboard/benchmark.js
/** @import { Browser } from 'playwright-core' */
import { launchChromium } from './chromium.js';
import { largeCluster } from './clusters.js';
import { MockServer, validToken } from './mock-server.js';

const rounds = 5;

/** @param {number[]} values */
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN);

/**
 * @param {Browser} browser
 * @param {string} url
 */
async function load(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  // A task queued from an animation frame runs once that frame is painted.
  await page.addInitScript(() => new MutationObserver((_, observer) => {
    if (!document.querySelector('#fabric .row')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => { document.body.dataset.painted = String(performance.now()); }));
  }).observe(document, { childList: true, subtree: true }));
  await page.goto(`${url}#token=${validToken}`);
  return { page, painted: Number(await page.locator('[data-painted]').getAttribute('data-painted')) };
}

/**
 * @param {Browser} browser
 * @param {number} size
 * @param {boolean} flat
 */
async function measure(browser, size, flat) {
  const server = await new MockServer(largeCluster(size, { flat })).start();
  try {
    const paints = [];
    for (let round = 0; round < rounds; round++) {
      const { page, painted } = await load(browser, server.url);
      paints.push(painted);
      await page.close();
    }

    const { page } = await load(browser, server.url);
    await page.getByRole('button', { name: 'Expand all' }).click();
    const devTools = await page.context().newCDPSession(page);
    // The thread's own processor time, which other work on the machine disturbs less than the wall clock.
    await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const busy = async () => {
      const { metrics } = await devTools.send('Performance.getMetrics');
      return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
    };
    const refreshes = [];
    for (let round = 1; round <= rounds; round++) {
      server.overview = { ...largeCluster(size, { flat, round }), user: `round-${round}` };
      const before = await busy();
      await page.evaluate((user) => new Promise((resolve) => new MutationObserver((_, observer) => {
        if (document.querySelector('#user')?.textContent !== user) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(resolve));
      }).observe(document, { childList: true, subtree: true })), server.overview.user);
      refreshes.push((await busy()) - before);
    }
    const elements = await page.locator('*').count();
    await page.close();
    return {
      nodes: size,
      tiers: flat ? 0 : 3,
      'answer, kB': Math.round(JSON.stringify(server.overview).length / 1000),
      'first paint of data, ms': median(paints),
      'main thread per refresh, ms': median(refreshes),
      elements,
    };
  } finally {
    server.stop();
  }
}

const browser = await launchChromium();
try {
  console.table([
    await measure(browser, 50, false),
    await measure(browser, 5000, false),
    await measure(browser, 5000, true),
  ]);
  console.log(`Medians of ${rounds}, in Chromium ${browser.version()}.`);
} finally {
  await browser.close();
}
