package dev.pista.app.ui.services;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Questions that a view-model can ask. Each waits for its answer, on the FX thread. */
public interface Dialogs {
    /** Which of the choices the user took; none if they cancelled. Enter takes the first. */
    Optional<String> choose(String title, String text, List<String> choices);

    /** Whether the user pressed the button with the verb on it. Enter cancels, so that habit confirms nothing. */
    boolean confirm(String title, String text, String verb);

    void inform(String title, String text);

    Optional<String> askText(String title, String label, String initial);

    Optional<Path> chooseFolder(String title);

    /** Asks for an existing file whose name fits a pattern such as {@code *.sql}. */
    Optional<Path> chooseFile(String title, String pattern);

    Optional<Path> chooseSaveFile(String title, String suggestedName);

    /** Shows a file or folder in the system's file manager. Unlike the others, it is not for the FX thread. */
    void reveal(Path path) throws IOException;
}
