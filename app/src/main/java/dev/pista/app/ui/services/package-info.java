/** What every feature of the window needs and no control is part of: threads, errors, dialogs, commands, stored state. */
package dev.pista.app.ui.services;
