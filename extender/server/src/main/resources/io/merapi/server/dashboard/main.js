import { find, setText } from './dom.js';
import { Session } from './session.js';
import { bindThemeToggle } from './theme.js';
import { looksLikeToken, savedToken, takeTokenFromAddress } from './token.js';

const firstToken = takeTokenFromAddress() ?? savedToken.read();
const form = find(document, '#sign-in', HTMLFormElement);
const field = find(document, '#token', HTMLInputElement);
const controls = find(document, '#session', HTMLElement);

/** @type {Session | undefined} */
let session;

/** @param {string} token */
function signIn(token) {
  if (!looksLikeToken(token)) {
    signOut('That is not a token. A token has only ASCII letters, digits and punctuation.');
    return;
  }
  session?.end();
  savedToken.write(token);
  form.reset();
  form.hidden = true;
  controls.hidden = false;
  session = new Session(token, signOut);
}

function signOut(message = '') {
  session?.end();
  session = undefined;
  savedToken.write(null);
  setText(find(document, '#problem', HTMLElement), message);
  controls.hidden = true;
  form.hidden = false;
  field.focus();
}

bindThemeToggle(find(document, '#theme', HTMLElement));
find(document, '#pause', HTMLElement).addEventListener('click', () => session?.togglePause());
find(document, '#sign-out', HTMLElement).addEventListener('click', () => signOut());
form.addEventListener('submit', (event) => {
  event.preventDefault();
  signIn(field.value.trim());
});
// An address that differs only in its fragment does not load the page again.
addEventListener('hashchange', () => {
  const token = takeTokenFromAddress();
  if (token !== null) signIn(token);
});

if (firstToken === null) signOut();
else signIn(firstToken);
