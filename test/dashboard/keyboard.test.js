import assert from 'node:assert/strict';
import { test } from 'node:test';
import { largeCluster } from './clusters.js';
import { focused, open, press, rowNames, shows } from './fixture.js';
import { validToken } from './mock-server.js';

test('the keyboard alone signs in and reaches everything, with one visible stop for each tree', async (t) => {
  const { page } = await open(t, { signedIn: false });
  await page.keyboard.type(validToken);
  await press(page, 'Enter');
  await shows(page, '#user', /alice/);
  for (const stop of [
    'Resource', 'root', 'Filter by job', 'Waiting jobs', 'Previous', 'Next',
    'Filter by node or job', 'Expand all', 'Collapse all', 'spine', 'spine',
  ]) {
    await press(page, 'Tab');
    assert.equal((await focused(page)).split(',')[0], stop);
    assert.equal(await page.locator(':focus').evaluate((active) => getComputedStyle(active).outlineStyle), 'solid');
  }
  await press(page, ...Array(12).fill('Shift+Tab'));
  assert.equal(await focused(page), 'Sign out');
  await press(page, 'Enter');
  assert.equal(await page.locator(':focus').getAttribute('id'), 'token');
});

test('arrow keys walk, open and close the fabric, and the details follow', async (t) => {
  const { page } = await open(t);
  await page.locator('#fabric-tree').focus();
  for (const [key, name] of /** @type {const} */ ([
    ['ArrowUp', 'spine'], ['ArrowRight', 'rack-a'], ['ArrowDown', 'rack-a-0'], ['ArrowRight', 'rack-a-0'],
    ['ArrowLeft', 'rack-a'], ['ArrowLeft', 'rack-a'], ['ArrowDown', 'rack-b'], ['Enter', 'rack-b'],
    ['ArrowDown', 'rack-c'], ['End', 'rack-c-2'], ['ArrowDown', 'rack-c-2'], ['Home', 'spine'],
  ])) {
    await press(page, key);
    assert.equal((await focused(page)).split(',')[0], name, `after ${key}`);
    assert.equal(await page.locator('#details h2').textContent(), name);
  }
  await press(page, 'Space');
  assert.deepEqual(await rowNames(page, '#fabric'), ['spine']);
  await press(page, 'ArrowRight');
  assert.deepEqual(await rowNames(page, '#fabric'),
    ['spine', 'rack-a', 'rack-b', 'rack-c', 'rack-c-0', 'rack-c-1', 'rack-c-2']);
});

test('the pager keeps the focus on its last page', async (t) => {
  const { page } = await open(t, { overview: largeCluster(20) });
  await page.getByRole('button', { name: 'Next' }).focus();
  await press(page, 'Enter', 'Enter');
  await shows(page, '#waiting .range', /^26–40 of 40$/);
  assert.equal(await focused(page), 'Next');
});
