/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from './fixture.js';

/**
 * The relative luminance, by WCAG 2, of some colours of the theme.
 * @param {Page} page
 * @param {string[]} names
 */
async function luminances(page, ...names) {
  const colours = await page.evaluate((all) => all.map((name) => {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = `var(--${name})`;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }), names);
  return colours.map((colour) => {
    const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? [])
      .map((part) => ((Number(part) / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  });
}

/** @param {Page} page */
const theme = async (page) => ((await luminances(page, 'page')).every((value) => value > 0.5) ? 'light' : 'dark');

test('the theme follows the system, unless the toggle has chosen the other', async (t) => {
  const { page } = await open(t, { context: { colorScheme: 'light' } });
  assert.equal(await theme(page), 'light');
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.equal(await theme(page), 'dark');

  await page.getByRole('button', { name: 'Light theme' }).click();
  await page.reload();
  assert.equal(await theme(page), 'light');

  await page.getByRole('button', { name: 'Dark theme' }).click();
  assert.equal(await theme(page), 'dark');
  await page.emulateMedia({ colorScheme: 'light' });
  assert.equal(await theme(page), 'light');
});

test('text has a contrast of 4.5 in both themes', async (t) => {
  const { page } = await open(t);
  for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
    await page.emulateMedia({ colorScheme });
    for (const pair of [
      ['text', 'panel'], ['muted', 'panel'], ['muted', 'selected'], ['panel', 'accent'], ['warning', 'selected'],
      ['warning', 'warning-ground'], ['fault', 'panel'], ['fault', 'fault-ground'],
    ]) {
      const values = await luminances(page, ...pair);
      const contrast = (Math.max(...values) + 0.05) / (Math.min(...values) + 0.05);
      assert.ok(contrast >= 4.5, `${colorScheme}: ${pair.join(' on ')}`);
    }
  }
});

test('a narrow page does not scroll sideways', async (t) => {
  const { page } = await open(t, { context: { viewport: { width: 390, height: 800 } } });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
