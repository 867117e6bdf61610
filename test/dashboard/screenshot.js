// Takes a picture of a running dashboard. The URL ends in #token=TOKEN.
import { launchChromium } from './chromium.js';

const [url, path, colorScheme = 'light', ...surplus] = process.argv.slice(2);
if (!url || !path || (colorScheme !== 'light' && colorScheme !== 'dark') || surplus.length > 0) {
  console.error('usage: [SELECT=NODE] node test/dashboard/screenshot.js URL FILE [light|dark]');
  process.exit(2);
}

const browser = await launchChromium();
try {
  const page = await browser.newPage({ colorScheme, viewport: { width: 1440, height: 1040 }, deviceScaleFactor: 1.5 });
  await page.goto(url);
  await page.locator('#freshness.live, #problem:not(:empty), #sign-in:not([hidden])').first().waitFor();
  if (!(await page.locator('#freshness.live').isVisible())) {
    throw new Error((await page.locator('#problem').textContent()) || 'the URL has no #token=');
  }
  if (process.env.SELECT) {
    const filter = page.getByLabel('Filter by node or job');
    await filter.fill(process.env.SELECT);
    await page.locator('#fabric .heading').getByText(process.env.SELECT, { exact: true }).click({ timeout: 5000 });
    await filter.fill('');
    await filter.blur();
    await page.mouse.move(0, 0);
  }
  await page.screenshot({ path });
} catch (error) {
  // Playwright quotes the address, and the token is in it.
  const message = error instanceof Error ? error.message : String(error);
  console.error(`error: ${message.replace(/token=[^\s"]+/g, 'token=...')}`);
  process.exitCode = 1;
} finally {
  await browser.close();
}
