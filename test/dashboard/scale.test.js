import assert from 'node:assert/strict';
import { test } from 'node:test';
import { largeCluster } from './clusters.js';
import { focused, open, press, row, shows } from './fixture.js';

const mostElements = 2500;

for (const flat of [false, true]) {
  test(`5,000 nodes ${flat ? 'in one group' : 'under three tiers'} need few elements`, async (t) => {
    const { page, server, refresh } = await open(t, { overview: largeCluster(5000, { flat }) });
    const assertFewElements = async () => {
      const elements = await page.locator('*').count();
      assert.ok(elements < mostElements, `${elements} elements`);
    };
    await shows(page, '#waiting .range', /of 10,000/);
    await assertFewElements();

    await page.getByRole('button', { name: 'Expand all' }).click();
    await page.locator('#fabric-tree').focus();
    await press(page, 'End');
    assert.match(await focused(page), /^node-4999,/);
    await assertFewElements();

    await page.locator('#fabric-tree').evaluate((tree) => { tree.scrollTop = tree.scrollHeight / 2; });
    await row(page, 'node-2500').waitFor();
    server.overview = largeCluster(5000, { flat, round: 1 });
    await refresh();
    assert.match(await row(page, 'node-2500').innerText(), /job-5002/);
    assert.match(await focused(page), /^node-4999,/);
    await assertFewElements();

    await page.getByLabel('Filter by node or job').fill('node-123');
    await shows(page, '.matches', /^11 of 5,000 nodes$/);
    await row(page, 'node-123').waitFor();
  });
}
