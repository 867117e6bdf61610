/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, shows } from './fixture.js';
import { validToken } from './mock-server.js';

/** @type {(page: Page, token: string) => Promise<void>} */
async function signIn(page, token) {
  await page.getByLabel('Bearer token').fill(token);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

/** @param {Page} page */
async function assertNothingIsLeft(page) {
  assert.ok(await page.locator('#sign-in').isVisible());
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
  assert.equal(await page.getByLabel('Bearer token').inputValue(), '');
  assert.doesNotMatch(await page.content(), /alice|rack-a|pretrain|research/);
}

test('a wrong token is refused, and the right one lasts through a reload until sign-out', async (t) => {
  const { page, requests } = await open(t, { signedIn: false });
  assert.equal(await requests(), 0);
  await signIn(page, 'wrong');
  await shows(page, '#problem', /^The token is not valid\.$/);
  await assertNothingIsLeft(page);

  await signIn(page, ` ${validToken} `);
  await shows(page, '#user', /alice/);
  await shows(page, '#problem', /^$/);
  await page.reload();
  await shows(page, '#user', /alice/);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await assertNothingIsLeft(page);
  await page.clock.runFor(10_000);
  assert.equal(await requests(), 1);
});

test('text that cannot be a token is not sent', async (t) => {
  const { page, requests } = await open(t, { signedIn: false });
  await signIn(page, 'töken…');
  await shows(page, '#problem', /not a token/);
  assert.equal(await requests(), 0);
});

test('a token that expires leads back to sign-in, and takes the data along', async (t) => {
  const { page, server } = await open(t);
  server.fault = { status: 401, text: 'The token has expired.\n' };
  await page.clock.runFor(3000);
  await shows(page, '#problem', /^The token has expired\.$/);
  await assertNothingIsLeft(page);
});

test("a token in the fragment leaves the address and the tab's history", async (t) => {
  const { page, server } = await open(t);
  assert.equal(page.url(), server.url);
  await page.getByRole('button', { name: 'Sign out' }).click();

  await page.goto(`${server.url}#token=${encodeURIComponent(validToken)}`);
  await shows(page, '#user', /alice/);
  const { entries } = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
  assert.deepEqual(entries.map((entry) => entry.url), ['about:blank', server.url, server.url]);
});
