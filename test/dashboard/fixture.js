/** @import { TestContext } from 'node:test' */
/** @import { Browser, BrowserContextOptions, Page } from 'playwright-core' */
/** @import { Overview } from './clusters.js' */
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from './chromium.js';
import { smallCluster } from './clusters.js';
import { MockServer, validToken } from './mock-server.js';

const patienceMilliseconds = 30_000;

/** @type {Promise<Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

/**
 * Opens the dashboard with a clock that only the test moves. The test fails at its end if the page has logged
 * an error, broken the Content-Security-Policy, opened a dialog or asked for anything but its own files.
 * @param {TestContext} test
 * @param {{ overview?: Overview, signedIn?: boolean, context?: BrowserContextOptions }} options
 */
export async function open(test, { overview = smallCluster(), signedIn = true, context } = {}) {
  browser ??= launchChromium();
  const page = await (await browser).newPage({ viewport: { width: 1440, height: 1000 }, ...context });
  const server = await new MockServer(overview).start();
  const complaints = watch(page, server.url);
  test.after(async () => {
    await page.close();
    server.stop();
    assert.deepEqual(complaints, []);
  });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  // Counted in the page, where a request that was not made is known at once.
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (...parameters) => {
      const { dataset } = document.documentElement;
      dataset.requests = String(Number(dataset.requests ?? 0) + 1);
      return fetch(...parameters);
    };
  });
  await page.goto(signedIn ? `${server.url}#token=${validToken}` : server.url);
  await page.locator(signedIn ? '#freshness.live' : '#sign-in').waitFor();

  let refreshes = 0;
  return {
    page,
    server,
    requests: async () => Number(await page.locator('html').getAttribute('data-requests')),
    /** Returns once the page shows the server's present answer. */
    async refresh() {
      server.overview.user = `user-${++refreshes}`;
      await page.clock.runFor(3000);
      await shows(page, '#user', new RegExp(`^${server.overview.user}$`));
    },
  };
}

/**
 * @param {Page} page
 * @param {string} home
 */
function watch(page, home) {
  /** @type {string[]} */
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('dialog', (dialog) => complaints.push(`dialog: ${dialog.message()}`));
  page.on('request', (request) => {
    const line = `${request.method()} ${request.url()}`;
    if (!line.startsWith(`GET ${home}`)) complaints.push(line);
  });
  page.on('console', (message) => {
    // Chromium itself logs each refusal that a test has arranged.
    const arranged = message.text().startsWith('Failed to load resource')
      && message.location().url.endsWith('/overview');
    if (!arranged && ['error', 'warning'].includes(message.type())) complaints.push(message.text());
  });
  return complaints;
}

/**
 * Waits until the text of an element matches.
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp} pattern
 */
export async function shows(page, selector, pattern) {
  const deadline = Date.now() + patienceMilliseconds;
  const text = async () => (await page.locator(selector).textContent()) ?? '';
  while (!pattern.test(await text()) && Date.now() < deadline) await sleep(20);
  assert.match(await text(), pattern);
}

/**
 * What a screen reader takes to be in focus: the label of a tree's active row, or of a control.
 * @param {Page} page
 */
export function focused(page) {
  return page.evaluate(() => {
    const active = document.activeElement;
    const row = document.getElementById(active?.getAttribute('aria-activedescendant') ?? '');
    const title = document.getElementById(active?.getAttribute('aria-labelledby') ?? '');
    return (row ?? active)?.ariaLabel ?? (title ?? active)?.textContent ?? '';
  });
}

/**
 * @param {Page} page
 * @param {string} name Of a queue, a HyperNode or a node.
 */
export const row = (page, name) => page.getByRole('treeitem', { name: new RegExp(`^${name},`) });

/**
 * @param {Page} page
 * @param {string} tree
 */
export const rowNames = (page, tree) => page.locator(`${tree} .heading .clipped`).allTextContents();

/**
 * @param {Page} page
 * @param {...string} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
