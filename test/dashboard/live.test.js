import assert from 'node:assert/strict';
import { test } from 'node:test';
import { largeCluster, node } from './clusters.js';
import { focused, open, press, row, shows } from './fixture.js';

test('a refresh keeps focus, selection, scroll positions and what is expanded', async (t) => {
  const { page, server, refresh } = await open(t, { overview: largeCluster(100) });
  await page.getByLabel('Resource').selectOption('memory');
  await page.getByRole('button', { name: 'Next' }).click();
  await page.locator('#waiting ol').evaluate((list) => { list.scrollTop = 200; });
  await row(page, 'rack-0').locator('.twisty').click();
  await press(page, 'PageDown', 'PageDown');
  const name = (await focused(page)).split(',')[0] ?? '';
  const place = await row(page, name).boundingBox();

  server.overview = largeCluster(100, { round: 1 });
  server.overview.nodes.push(node('above', 'rack-1'));
  await refresh();

  assert.match(await focused(page), new RegExp(`^${name},`));
  assert.deepEqual(await row(page, name).boundingBox(), place);
  await shows(page, '#details h2', new RegExp(`^${name}$`));
  await shows(page, '#waiting .range', /26–50 of 200/);
  assert.equal(await page.locator('#waiting ol').evaluate((list) => list.scrollTop), 200);
  assert.equal(await page.getByLabel('Resource').inputValue(), 'memory');
  await press(page, 'Home');
  assert.equal(await row(page, 'rack-0').getAttribute('aria-expanded'), 'false');
});

test('a refresh keeps selected text and a half-typed filter', async (t) => {
  const { page, refresh } = await open(t);
  await page.locator('.reason').first().selectText();
  await refresh();
  assert.match(await page.evaluate(() => String(getSelection())), /^No HyperNode/);

  await page.getByLabel('Filter by node or job').pressSequentially('rack-');
  await refresh();
  await page.keyboard.type('c');
  await shows(page, '.matches', /^3 of 11 nodes$/);
});

test('the tree can still be used when the selected node has gone', async (t) => {
  const { page, server, refresh } = await open(t);
  await row(page, 'rack-c-2').click();
  server.overview.nodes.pop();
  await refresh();
  await press(page, 'ArrowDown');
  assert.match(await focused(page), /^rack-a,/);
});

test('when the server fails the data stays, with its age, until it answers again', async (t) => {
  const { page, server, refresh } = await open(t);
  /** @type {[typeof server.fault, RegExp][]} */
  const faults = [
    [{ status: 429, text: 'Too many requests.\n' }, /^Too many requests\.$/],
    [{ status: 503, text: 'The caches are filling.\n' }, /^The caches are filling\.$/],
    [{ status: 502, text: '<h1>Bad gateway</h1>', type: 'text/html' }, /^The server answered 502\.$/],
    [{ status: 200, text: '<h1>Welcome</h1>', type: 'text/html' }, /not an overview/],
    ['drop', /does not answer/],
  ];
  for (const [index, [fault, message]] of faults.entries()) {
    server.fault = fault;
    await page.clock.runFor(3000);
    await shows(page, '#problem', message);
    await shows(page, '#freshness', new RegExp(`^Not live, data is ${3 * (index + 1)} s old$`));
    assert.ok(await row(page, 'rack-a-0').isVisible());
  }
  server.fault = null;
  await refresh();
  await shows(page, '#freshness', /^Live$/);
  await shows(page, '#problem', /^$/);
});

test('a request that hangs is not overlapped, and is given up in the end', async (t) => {
  const { page, server, requests, refresh } = await open(t);
  server.fault = 'hang';
  await page.clock.runFor(20_000);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  assert.equal(await requests(), 2);
  await shows(page, '#freshness', /^Not live, data is 20 s old$/);

  await page.clock.runFor(13_000);
  await shows(page, '#problem', /does not answer/);
  server.fault = null;
  await refresh();
});

test('nothing is asked while the page is paused or hidden', async (t) => {
  const { page, requests } = await open(t);
  /** @param {boolean} hidden */
  const setHidden = (hidden) => page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);

  await page.getByRole('button', { name: 'Pause' }).click();
  await page.clock.runFor(61_000);
  await shows(page, '#freshness', /^Paused, data is 1 min old$/);
  assert.equal(await requests(), 1);
  await page.getByRole('button', { name: 'Resume' }).click();
  await shows(page, '#freshness', /^Live$/);

  await setHidden(true);
  await page.clock.runFor(20_000);
  assert.equal(await requests(), 2);
  await setHidden(false);
  assert.equal(await requests(), 3);
});
