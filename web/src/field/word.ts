// Changing a word that was in the field before. Its letters are the user's, so no prediction may replace them.

import type { Session } from "../keypad.js";

/**
 * Presses a letter key at the end of a word that has been reopened.
 *
 * The text must still start with `kept` afterwards. If no candidate allows that, the key starts a new word.
 */
export function typeOn(session: Session, key: string, kept: string): void {
  const before = session.text;
  session.press(key);
  if (session.text.startsWith(kept)) {
    return;
  }
  const head = session.text.slice(0, session.composing.word);
  const word = session.candidates().find((candidate) => (head + candidate).startsWith(kept));
  if (word) {
    session.setText(head + word);
    session.reopen();
  } else {
    session.setText(before);
    session.press(key);
  }
}

/** Presses the delete key at the end of such a word, so that it takes one character, and not one press. */
export function deleteCharacter(session: Session, key: string): void {
  session.setText(session.text);
  session.press(key);
}
