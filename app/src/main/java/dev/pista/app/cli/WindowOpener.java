package dev.pista.app.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The window, as far as the command line knows it. Both methods return when it has closed. */
public interface WindowOpener {
    void open(@Nullable Path folderOrFile);

    void openDemo();
}
